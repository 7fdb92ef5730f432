package weir.operators.rank;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.Output;
import weir.operators.relational.WindowBounds;
import weir.operators.relational.WindowComputation;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;

/** Sorts the rows of one window. Under a limit, it sheds from time to time the rows that can no longer make it. */
final class WindowRank implements WindowComputation, CompositeState {
    private static final int LEAST_WORTH_SORTING = 4096;

    private record RankedRows(Batch rows, long[] numbers) {}

    private final CompiledRank compiledRank;
    private RowBuffer rowBuffer;
    private long sortAt = LEAST_WORTH_SORTING;

    WindowRank(CompiledRank compiledRank) {
        this.compiledRank = compiledRank;
        rowBuffer = new RowBuffer(compiledRank.inputTypes);
    }

    @Override
    public void add(int input, Batch rows) {
        rowBuffer.add(rows);
        if (compiledRank.depth < rowBuffer.size() && rowBuffer.size() >= sortAt) {
            Batch candidates = ranked(true).rows;
            rowBuffer = new RowBuffer(compiledRank.inputTypes);
            rowBuffer.add(candidates);
            sortAt = 2L * rowBuffer.size() + LEAST_WORTH_SORTING;
        }
    }

    @Override
    public void finish(WindowBounds frame, Output out) {
        if (rowBuffer.size() > 0) {
            RankedRows ranked = ranked(false);
            Batch rows = ranked.rows;
            out.emit(
                    compiledRank.rank.number() == null
                            ? rows
                            : rows.plus(List.of(new LongColumn(Type.BIGINT, ranked.numbers, null))));
        }
    }

    /** @param withSkipped whether the rows that the offset leaves out are wanted too */
    private RankedRows ranked(boolean withSkipped) {
        Batch rows = rowBuffer.rows();
        int[] partitions = partitionsOf(rows);
        List<Column> keys = Evaluator.evaluateAll(compiledRank.orderBy, rows);
        int[] order = RowSorter.by(
                rows.size(),
                (one, other) -> partitions[one] == partitions[other]
                        ? compiledRank.compare(keys, one, other)
                        : Integer.compare(partitions[one], partitions[other]));
        IntStream.Builder kept = IntStream.builder();
        LongStream.Builder numbers = LongStream.builder();
        CompiledRank.RankCounter counter = compiledRank.new RankCounter();
        for (int place = 0; place < order.length; place++) {
            boolean continues = place > 0 && partitions[order[place]] == partitions[order[place - 1]];
            counter = continues ? counter : compiledRank.new RankCounter();
            if (!counter.isFull()
                    && (counter.next(continues && compiledRank.compare(keys, order[place], order[place - 1]) == 0)
                            || withSkipped)) {
                kept.add(order[place]);
                numbers.add(counter.number());
            }
        }
        return new RankedRows(rows.take(kept.build().toArray()), numbers.build().toArray());
    }

    /** Each row's partition, numbered in order of first sight. */
    private int[] partitionsOf(Batch rows) {
        List<Column> keys = Evaluator.evaluateAll(compiledRank.partitionBy, rows);
        return new KeyIndex(keys.stream().map(Column::type).toList()).add(keys, rows.size());
    }

    @Override
    public List<RowBuffer> parts() {
        return List.of(rowBuffer);
    }
}

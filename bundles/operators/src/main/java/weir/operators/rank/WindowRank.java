package weir.operators.rank;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.function.Evaluator;
import weir.api.operator.Output;
import weir.operators.relational.WholeWindowComputation;
import weir.operators.relational.WindowBounds;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;
import weir.support.slots.IntDeque;
import weir.support.slots.SlottedRowStore;

/**
 * Sorts the rows of one window. Under a limit, it sheds from time to time the rows that can no longer make it, and from then on takes
 * none that is worse than all those of a full partition.
 */
final class WindowRank implements WholeWindowComputation, CompositeState {
    private static final int LEAST_WORTH_SORTING = 4096;

    /** @param lastRows for each partition that has rows beyond the limits, the last that is within them, and else none */
    private record RankedRows(Batch rows, long[] numbers, KeyIndex partitions, int[] lastRows) {}

    /** What a row must match or beat: the sort keys of each full partition's last row. */
    private record RankThresholds(KeyIndex partitions, SlottedRowStore keys, int[] lastRows) {}

    private final CompiledRank rank;
    private RowBuffer rowBuffer;
    private long sortAt = LEAST_WORTH_SORTING;
    private @Nullable RankThresholds thresholds;

    WindowRank(CompiledRank rank) {
        this.rank = rank;
        rowBuffer = new RowBuffer(rank.inputTypes);
    }

    @Override
    public void add(int input, Batch rows) {
        rowBuffer.add(thresholds == null ? rows : contenders(rows, thresholds));
        if (rank.mayCut(rowBuffer.size()) && rowBuffer.size() >= sortAt) {
            RankedRows ranked = ranked(true);
            rowBuffer = new RowBuffer(rank.inputTypes);
            rowBuffer.add(ranked.rows);
            sortAt = 2L * rowBuffer.size() + LEAST_WORTH_SORTING;
            thresholds = ranked.rows.isEmpty()
                    ? null
                    : new RankThresholds(ranked.partitions, SlottedRowStore.of(sortKeys(ranked.rows)), ranked.lastRows);
        }
    }

    private Batch contenders(Batch rows, RankThresholds known) {
        int[] partitions = known.partitions.find(Evaluator.evaluateAll(rank.partitionBy, rows), rows.size());
        SlottedRowStore keys = SlottedRowStore.of(sortKeys(rows));
        var kept = new IntDeque();
        for (int row = 0; row < partitions.length; row++) {
            int last = partitions[row] == KeyIndex.ABSENT ? SlottedRowStore.NONE : known.lastRows[partitions[row]];
            if (last == SlottedRowStore.NONE || rank.keyOrder.compare(keys, row, known.keys, last) <= 0) {
                kept.add(row);
            }
        }
        return kept.size() == rows.size() ? rows : rows.take(kept.toArray());
    }

    @Override
    public void finish(WindowBounds frame, Output out) {
        if (rowBuffer.size() > 0) {
            RankedRows ranked = ranked(false);
            out.emit(ranked.rows.with(rank.resultColumns(ranked.rows.columns(), ranked.numbers)));
        }
    }

    /**
     * The partitions come in order of first sight.
     *
     * @param withSkipped whether the rows that the offset leaves out are wanted too
     */
    private RankedRows ranked(boolean withSkipped) {
        Batch rows = rowBuffer.rows();
        var index = new KeyIndex(rank.partitionTypes);
        int[] partitions = index.add(Evaluator.evaluateAll(rank.partitionBy, rows), rows.size());
        List<Column> columns = sortKeys(rows).columns();
        SlottedRowStore keys = SlottedRowStore.of(rows.with(columns));
        int[] order = RowSorter.byPrefixes(
                rank.keyOrder.prefixes(columns, rows.size()),
                (one, other) -> rank.keyOrder.compare(keys, one, keys, other));
        int[] ends = new int[index.size()];
        order = grouped(order, partitions, ends);
        var numbers = new long[order.length];
        var lastRows = new int[ends.length];
        int kept = 0;
        for (int partition = 0; partition < ends.length; partition++) {
            var counter = new RankNumberAssigner(rank, rank.keyOrder, keys);
            int place = partition == 0 ? 0 : ends[partition - 1];
            for (; place < ends[partition] && counter.next(order[place]); place++) {
                if (withSkipped || !counter.isSkipped()) {
                    numbers[kept] = counter.number();
                    order[kept++] = order[place];
                }
            }
            lastRows[partition] = place < ends[partition] ? kept - 1 : SlottedRowStore.NONE;
        }
        return new RankedRows(rows.take(Arrays.copyOf(order, kept)), Arrays.copyOf(numbers, kept), index, lastRows);
    }

    /** The rows by partition, and otherwise as they were. It fills in where each partition ends. */
    private static int[] grouped(int[] order, int[] partitions, int[] ends) {
        for (int partition : partitions) {
            ends[partition]++;
        }
        for (int partition = 0, start = 0; partition < ends.length; partition++) {
            int size = ends[partition];
            ends[partition] = start;
            start += size;
        }
        var grouped = new int[order.length];
        for (int row : order) {
            grouped[ends[partitions[row]]++] = row;
        }
        return grouped;
    }

    private Batch sortKeys(Batch rows) {
        return rows.with(Evaluator.evaluateAll(rank.orderBy, rows));
    }

    @Override
    public List<RowBuffer> parts() {
        return List.of(rowBuffer);
    }

    @Override
    public long footprint() {
        return rowBuffer.footprint()
                + (thresholds == null ? 0 : thresholds.partitions.footprint() + thresholds.keys.footprint());
    }
}

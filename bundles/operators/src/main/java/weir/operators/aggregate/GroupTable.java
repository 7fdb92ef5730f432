package weir.operators.aggregate;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.relational.WindowBounds;
import weir.operators.relational.WindowComputation;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;

/** The groups of one window, or of one slice of time. */
final class GroupTable implements WindowComputation {
    private final CompiledAggregate aggregate;
    private final KeyIndex index;
    private final GroupAccumulators accumulators;

    /** How many rows were added. It is not part of what it saves. */
    long added;

    GroupTable(CompiledAggregate aggregate) {
        this.aggregate = aggregate;
        index = new KeyIndex(aggregate.keyTypes);
        accumulators = aggregate.newAccumulators();
    }

    @Override
    public void add(int input, Batch rows) {
        int[] groups = open(aggregate.keysOf(input, rows), rows.size());
        if (input != CompiledAggregate.OPENINGS) {
            accumulators.add(groups, rows);
            added += rows.size();
        }
    }

    /** Adds all that another table holds, as if its rows had come later. */
    void merge(GroupTable other) {
        int[] groups = open(other.index.keys(), other.index.size());
        accumulators.mergeAll(groups, other.accumulators);
    }

    int size() {
        return index.size();
    }

    /** Makes room for about so many groups. */
    GroupTable expecting(int groups) {
        index.expect(groups);
        accumulators.reserve(groups);
        return this;
    }

    private int[] open(List<Column> keys, int rows) {
        int[] groups = index.add(keys, rows);
        accumulators.reserve(index.size());
        return groups;
    }

    @Override
    public void finish(WindowBounds frame, Output out) {
        out.emit(results(frame));
    }

    /** The groups in the order of their keys. It leaves them as they are. */
    Batch results(WindowBounds frame) {
        if (aggregate.alwaysHasRow()) {
            open(List.of(), 1);
        }
        int[] order = RowSorter.byColumns(index.keys(), index.size());
        List<Column> keys = index.keys(order);
        Batch groups = aggregate.timeKey < 0
                ? Batch.at(frame.time(), frame.columns(aggregate.boundTypes, order.length), order.length)
                : new Batch(List.of(), ((LongColumn) keys.get(aggregate.timeKey)).values());
        try {
            return groups.plus(keys).plus(inOrder(order));
        } catch (RunException inSomeGroup) {
            return withoutFailing(groups.plus(keys), order);
        }
    }

    /** A group whose sum overflows has no row. */
    private Batch withoutFailing(Batch groups, int[] order) {
        int last = groups.columns().size();
        var numbers =
                new LongColumn(Type.BIGINT, IntStream.of(order).asLongStream().toArray(), null);
        int[] kept = aggregate.setAsideFailing(
                groups.plus(List.of(numbers)),
                piece -> accumulators.results(LongStream.of(((LongColumn) piece.column(last)).values())
                        .mapToInt(group -> (int) group)
                        .toArray()));
        return groups.take(kept)
                .plus(accumulators.results(
                        IntStream.of(kept).map(row -> order[row]).toArray()));
    }

    /** Working them out as they lie and then moving them is faster than leaping about in their state. */
    private List<Column> inOrder(int[] order) {
        return accumulators.results(IntStream.range(0, order.length).toArray()).stream()
                .map(column -> column.take(order))
                .toList();
    }

    @Override
    public void save(StateWriter out) {
        out.writeColumns(index.keys());
        out.writeInt(index.size());
        accumulators.save(out);
    }

    /** It may be restored once for each shard, which have no key in common. */
    @Override
    public void restore(StateReader in) {
        if (size() > 0) {
            var shard = new GroupTable(aggregate);
            shard.restore(in);
            merge(shard);
            return;
        }
        index.add(in.readColumns(), in.readInt());
        accumulators.restore(in);
    }

    @Override
    public long footprint() {
        return index.footprint() + accumulators.footprint();
    }
}

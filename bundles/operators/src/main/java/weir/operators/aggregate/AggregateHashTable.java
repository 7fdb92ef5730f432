package weir.operators.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.relational.ClosedWindowBatch;
import weir.operators.relational.MultiWindowComputation;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillConstants;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;

/** The groups of one window, or of one slice of time. Once it has spilled, its arrays are a cache of the groups that rows have come for since. */
final class AggregateHashTable implements MultiWindowComputation {
    private final CompiledAggregate aggregate;
    private KeyIndex index;
    private GroupAccumulators accumulators;

    /** Null until it is first written to keyed state. */
    private @Nullable SpilledAggregateGroups stored;

    /** The groups that differ from what is stored. */
    private final BitSet changed = new BitSet(0);

    private boolean spilled;

    /** How many rows were added. */
    private long added;

    AggregateHashTable(CompiledAggregate aggregate) {
        this.aggregate = aggregate;
        index = new KeyIndex(aggregate.keyTypes);
        accumulators = aggregate.newAccumulators();
    }

    @Override
    public void add(int input, Batch rows) {
        List<Column> keys = aggregate.keysOf(input, rows);
        if (spilled) {
            fetch(keys, rows.size());
        }
        int[] groups = open(keys, rows.size());
        if (stored != null) {
            for (int group : groups) {
                changed.set(group);
            }
        }
        if (input != CompiledAggregate.OPENINGS) {
            accumulators.add(groups, rows);
            added += rows.size();
        }
    }

    /** Adds all that another table holds, as if its rows had come later. Neither may have spilled. */
    void merge(AggregateHashTable other) {
        int[] groups = open(other.index.keys(), other.index.size());
        accumulators.mergeAll(groups, other.accumulators);
    }

    /** How many groups are in the heap. */
    int size() {
        return index.size();
    }

    long added() {
        return added;
    }

    /** Whether some groups may be in keyed state alone. */
    boolean hasSpilled() {
        return spilled;
    }

    /** Makes room for about so many groups. */
    AggregateHashTable expecting(int groups) {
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
    public void finish(WindowBounds window, Output out) {
        if (spilled) {
            SpilledGroupRangeReader.forEach(
                    aggregate, List.of(this), range -> out.emit(range.get(0).results(window)));
        } else {
            out.emit(results(window));
        }
        discard();
    }

    /** The groups in the heap, in the order of their keys. It leaves them as they are. */
    Batch results(WindowBounds window) {
        if (aggregate.alwaysHasRow()) {
            open(List.of(), 1);
        }
        int[] order = RowSorter.byColumns(index.keys(), index.size());
        List<Column> keys = index.keys(order);
        Batch groups = aggregate.timeKey < 0
                ? Batch.at(window.time(), window.columns(aggregate.boundTypes, order.length), order.length)
                : new Batch(List.of(), ((LongColumn) keys.get(aggregate.timeKey)).values());
        return withMeasures(groups.plus(keys), order);
    }

    @Override
    public void finishAll(ClosedWindowBatch windows, Output out) {
        List<Column> keys = aggregate.keysOf(0, windows.rows());
        ClosedWindowBatch.WindowGroups groups = windows.groupBy(keys);
        int count = groups.firstRows().length;
        accumulators.reserve(count);
        accumulators.add(groups.ofRows(), windows.rows());
        out.emit(withMeasures(
                windows.bounds().plus(keys).take(groups.firstRows()),
                IntStream.range(0, count).toArray()));
    }

    /** @param order the number of each of these groups, which are all that it has */
    private Batch withMeasures(Batch groups, int[] order) {
        try {
            return groups.plus(inOrder(order));
        } catch (RunException inSomeGroup) {
            return withoutFailing(groups, order);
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

    /** Brings back the stored groups of some keys, so that their sums go on to the last digit as if they had never left. */
    private void fetch(List<Column> keys, int rows) {
        int[] known = index.find(keys, rows);
        int[] absent = IntStream.range(0, rows)
                .filter(row -> known[row] == KeyIndex.ABSENT)
                .toArray();
        if (absent.length > 0) {
            var distinct = new KeyIndex(aggregate.keyTypes);
            distinct.add(keys.stream().map(key -> key.take(absent)).toList(), absent.length);
            load(requireNonNull(stored).get(distinct.keys()));
        }
    }

    /** Adds stored groups that it does not have in the heap. */
    void load(SpilledAggregateGroups.Encoded groups) {
        groups.mergeInto(accumulators, open(groups.keys(), groups.size()));
    }

    /** Writes all that has changed to keyed state, and keeps it in the heap as well. */
    SpilledAggregateGroups store() {
        SpilledAggregateGroups target = target();
        var unused = target.put(index, accumulators, changed.stream().toArray(), Long.MAX_VALUE);
        changed.clear();
        return target;
    }

    @Override
    public void spill() {
        if (!isWorthStoring()) {
            return;
        }
        int[] large = target().put(index, accumulators, changed.stream().toArray(), SpillConstants.LARGEST_ENTRY_BYTES);
        List<Column> keys = index.keys(large);
        GroupAccumulators before = accumulators;
        index = new KeyIndex(aggregate.keyTypes);
        accumulators = aggregate.newAccumulators();
        changed.clear();
        int[] groups = open(keys, large.length);
        for (int kept = 0; kept < large.length; kept++) {
            accumulators.merge(groups[kept], before, large[kept]);
            changed.set(groups[kept]);
        }
        spilled = true;
    }

    private boolean isWorthStoring() {
        return !aggregate.keyTypes.isEmpty()
                && size() > 0
                && accumulators.footprint() / size() <= SpillConstants.LARGEST_ENTRY_BYTES;
    }

    private SpilledAggregateGroups target() {
        if (stored == null) {
            stored = new SpilledAggregateGroups(aggregate, aggregate.state().newNamespace());
            changed.set(0, size());
        }
        return stored;
    }

    /** Frees what it has in keyed state. */
    void discard() {
        if (stored != null) {
            stored.clear();
        }
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(added);
        if (stored != null || (isWorthStoring() && aggregate.state().isIncremental())) {
            out.writeLong(store().namespace());
        } else {
            out.writeLong(SpillConstants.NO_NAMESPACE);
            out.writeColumns(index.keys());
            out.writeInt(index.size());
            accumulators.save(out);
        }
    }

    @Override
    public void restore(StateReader in) {
        if (in.version() < SpillConstants.STATE_VERSION) {
            restoreShard(in);
            return;
        }
        added = in.readLong();
        long namespace = in.readLong();
        if (namespace == SpillConstants.NO_NAMESPACE) {
            restoreArrays(in);
        } else {
            stored = new SpilledAggregateGroups(aggregate, namespace);
            spilled = true;
        }
    }

    /** The first version may have divided the keys among several tables. It did not count rows, and each group had at least one. */
    private void restoreShard(StateReader in) {
        AggregateHashTable shard = size() == 0 ? this : new AggregateHashTable(aggregate);
        shard.restoreArrays(in);
        if (!shard.equals(this)) {
            merge(shard);
        }
        added = size();
    }

    private void restoreArrays(StateReader in) {
        index.add(in.readColumns(), in.readInt());
        accumulators.restore(in);
    }

    @Override
    public long footprint() {
        return index.footprint() + accumulators.footprint();
    }
}

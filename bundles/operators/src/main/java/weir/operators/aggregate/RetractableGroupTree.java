package weir.operators.aggregate;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.relational.IncrementalComputation;
import weir.support.rows.BoxedRow;

/**
 * A group that can lose any row. Rows are the leaves of a binary tree, in order of arrival, and each node merges its
 * two children. So a change costs a logarithmic number of merges, and a value that has left leaves no rounding behind.
 */
final class RetractableGroupTree implements GroupRows {
    private static final int ROOT = 1;

    private record TimedRow(long time, BoxedRow row) {}

    private final CompiledAggregate aggregate;
    private final List<@Nullable TimedRow> leaves = new ArrayList<>();
    private final Map<BoxedRow, Deque<Integer>> places = new HashMap<>();
    /** The nodes that are out of date. A node's children are at twice its number and the next. */
    private final NavigableSet<Integer> stale = new TreeSet<>();

    private GroupAccumulators accumulators;
    private int capacity = 1;
    private long rowBytes;

    RetractableGroupTree(CompiledAggregate aggregate) {
        this.aggregate = aggregate;
        accumulators = aggregate.newAccumulators();
    }

    @Override
    public void change(Batch rows, int row) {
        BoxedRow values = BoxedRow.of(rows.columns(), row);
        if (rows.isRetraction(row)) {
            remove(values);
        } else {
            if (leaves.size() == capacity) {
                compact();
            }
            append(new TimedRow(rows.times()[row], values));
        }
    }

    private void append(@Nullable TimedRow leaf) {
        if (leaf != null) {
            places.computeIfAbsent(leaf.row, unused -> new ArrayDeque<>(1)).add(leaves.size());
            stale.add(capacity + leaves.size());
            rowBytes += 2 * leaf.row.footprint();
        }
        leaves.add(leaf);
    }

    private void remove(BoxedRow row) {
        Deque<Integer> equal = places.get(row);
        if (equal == null) {
            throw IncrementalComputation.neverInserted();
        }
        int place = equal.remove();
        if (equal.isEmpty()) {
            places.remove(row);
        }
        leaves.set(place, null);
        stale.add(capacity + place);
        rowBytes -= 2 * row.footprint();
    }

    /** Moves the rows to the front of a tree with at least as much room again. */
    private void compact() {
        List<@Nullable TimedRow> standing = new ArrayList<>(leaves);
        standing.removeIf(Objects::isNull);
        leaves.clear();
        places.clear();
        stale.clear();
        rowBytes = 0;
        accumulators = aggregate.newAccumulators();
        capacity = 4 * Integer.highestOneBit(Math.max(1, standing.size()));
        standing.forEach(this::append);
    }

    @Override
    public boolean isEmpty() {
        return places.isEmpty();
    }

    @Override
    public BoxedRow measures() {
        mergeStale();
        return BoxedRow.of(accumulators.results(new int[] {ROOT}), 0);
    }

    private void mergeStale() {
        accumulators.reserve(2 * capacity);
        fillLeaves();
        for (Integer node = stale.pollLast(); node != null; node = stale.pollLast()) {
            if (node < capacity) {
                accumulators.clear(node);
                accumulators.merge(node, accumulators, 2 * node);
                accumulators.merge(node, accumulators, 2 * node + 1);
            }
            if (node != ROOT) {
                stale.add(node / 2);
            }
        }
    }

    private void fillLeaves() {
        var filled = new ArrayList<TimedRow>();
        IntStream.Builder nodes = IntStream.builder();
        for (int node : stale) {
            accumulators.clear(node);
            TimedRow leaf = leaves.get(node - capacity);
            if (leaf != null) {
                filled.add(leaf);
                nodes.add(node);
            }
        }
        if (!filled.isEmpty()) {
            accumulators.add(nodes.build().toArray(), batchOf(filled));
        }
    }

    private Batch batchOf(List<TimedRow> some) {
        return new Batch(
                BoxedRow.toColumns(
                        aggregate.inputTypes, some.stream().map(TimedRow::row).toList()),
                some.stream().mapToLong(TimedRow::time).toArray());
    }

    /** The tree's shape is saved too, since it decides how sums are rounded. */
    @Override
    public void save(StateWriter out) {
        var taken = new boolean[leaves.size()];
        var standing = new ArrayList<TimedRow>();
        for (int place = 0; place < taken.length; place++) {
            TimedRow leaf = leaves.get(place);
            if (leaf != null) {
                taken[place] = true;
                standing.add(leaf);
            }
        }
        out.writeInt(capacity);
        out.writeBatch(batchOf(standing));
        out.writeBooleans(taken);
    }

    @Override
    public void restore(StateReader in) {
        capacity = in.readInt();
        Batch standing = in.readBatch();
        int next = 0;
        for (boolean taken : in.readBooleans()) {
            append(taken ? new TimedRow(standing.times()[next], BoxedRow.of(standing.columns(), next++)) : null);
        }
        mergeStale();
    }

    @Override
    public long footprint() {
        return rowBytes + accumulators.footprint();
    }
}

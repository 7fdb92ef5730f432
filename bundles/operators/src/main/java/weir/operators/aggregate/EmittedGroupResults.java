package weir.operators.aggregate;

import static weir.support.slots.RowStore.NONE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.InstantBatch;
import weir.support.slots.RowSignFilter;
import weir.support.slots.RowStore;
import weir.support.slots.SlotAllocator;

/** The measures that were last given for each group. When they change, the old row is retracted and a new one inserted. */
final class EmittedGroupResults implements Stateful {
    /**
     * The groups that have changed, instant by instant.
     *
     * @param ends how many of the rows of the batch have come by then
     * @param stands whether the group then has a row
     */
    record Updates(int[] groups, int[] instants, int[] ends, boolean[] stands) {}

    private final RowStore measures;
    private final SlotAllocator allocator = new SlotAllocator();
    private int[] slots = {};

    EmittedGroupResults(List<Type> measureTypes) {
        measures = new RowStore(measureTypes);
    }

    void reserve(int groups) {
        int known = slots.length;
        if (groups > known) {
            slots = Arrays.copyOf(slots, Math.max(groups, 2 * known));
            Arrays.fill(slots, known, slots.length, NONE);
        }
    }

    /** @param leading the columns before the measures, for some groups */
    Batch replace(Updates updates, List<Column> results, InstantBatch changes, Function<int[], List<Column>> leading) {
        int[] groups = updates.groups;
        int[] fresh = hold(results, groups.length);
        var rowSlots = new int[2 * groups.length];
        var rowGroups = new int[rowSlots.length];
        var rowInstants = new int[rowSlots.length];
        var retractions = new boolean[rowSlots.length];
        int count = 0;
        for (int update = 0; update < groups.length; update++) {
            int group = groups[update];
            int before = slots[group];
            int after = updates.stands[update] ? fresh[update] : NONE;
            boolean same = before != NONE && after != NONE && measures.equal(before, measures, after);
            if (same || after == NONE) {
                allocator.free(fresh[update]);
            }
            if (!same && before != NONE) {
                allocator.free(before);
                retractions[count] = true;
                rowSlots[count] = before;
                rowGroups[count] = group;
                rowInstants[count++] = updates.instants[update];
            }
            if (!same && after != NONE) {
                rowSlots[count] = after;
                rowGroups[count] = group;
                rowInstants[count++] = updates.instants[update];
            }
            slots[group] = same ? before : after;
        }
        var columns = new ArrayList<>(leading.apply(fit(rowGroups, count)));
        columns.addAll(measures.columns(fit(rowSlots, count)));
        return changes.results(
                columns,
                fit(rowInstants, count),
                count == retractions.length ? retractions : Arrays.copyOf(retractions, count));
    }

    /** Notes rows as given for groups that have none. */
    void keep(int[] groups, List<Column> rows) {
        int[] held = hold(rows, groups.length);
        for (int row = 0; row < groups.length; row++) {
            slots[groups[row]] = held[row];
        }
    }

    /** A slot that is freed keeps its row until this is next called. */
    private int[] hold(List<Column> rows, int count) {
        var held = new int[count];
        for (int row = 0; row < count; row++) {
            held[row] = allocator.allocate();
        }
        measures.setAll(held, new Batch(rows, new long[count]));
        return held;
    }

    private static int[] fit(int[] values, int count) {
        return count == values.length ? values : Arrays.copyOf(values, count);
    }

    /** Gives these groups the numbers from 0. No other has a row. */
    void retain(int[] groups) {
        slots = RowSignFilter.take(slots, groups);
    }

    @Override
    public void save(StateWriter out) {
        int[] groups = IntStream.range(0, slots.length)
                .filter(group -> slots[group] != NONE)
                .toArray();
        out.writeInts(groups);
        out.writeColumns(measures.columns(RowSignFilter.take(slots, groups)));
    }

    /** The groups have been reserved. */
    @Override
    public void restore(StateReader in) {
        keep(in.readInts(), in.readColumns());
    }

    @Override
    public long footprint() {
        return measures.footprint() + (long) slots.length * Integer.BYTES;
    }
}

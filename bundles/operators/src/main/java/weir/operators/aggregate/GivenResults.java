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
import weir.support.slots.IntDeque;
import weir.support.slots.RowStore;
import weir.support.slots.SignedRows;
import weir.support.slots.SlotAllocator;

/** The measures that were last given for each group. When they change, the old row is retracted and a new one inserted. */
final class GivenResults implements Stateful {
    /**
     * The groups that have changed, instant by instant.
     *
     * @param stands whether the group then has a row
     */
    record Updates(int[] groups, int[] instants, boolean[] stands) {}

    private final RowStore measures;
    private final SlotAllocator allocator = new SlotAllocator();
    private int[] slots = {};

    GivenResults(List<Type> measureTypes) {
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
        RowStore fresh = RowStore.of(new Batch(results, new long[groups.length]));
        var rowSlots = new int[2 * groups.length];
        var rowUpdates = new int[rowSlots.length];
        var retractions = new boolean[rowSlots.length];
        var replaced = new IntDeque(groups.length);
        int count = 0;
        for (int update = 0; update < groups.length; update++) {
            int before = slots[groups[update]];
            if (before != NONE) {
                if (updates.stands[update] && measures.equal(before, fresh, update)) {
                    continue;
                }
                replaced.add(before);
                slots[groups[update]] = NONE;
                retractions[count] = true;
                rowSlots[count] = before;
                rowUpdates[count++] = update;
            }
            if (updates.stands[update]) {
                rowSlots[count] = keep(groups[update], fresh, update);
                rowUpdates[count++] = update;
            }
        }
        int[] given = Arrays.copyOf(rowUpdates, count);
        var columns = new ArrayList<>(leading.apply(SignedRows.take(groups, given)));
        columns.addAll(measures.columns(Arrays.copyOf(rowSlots, count)));
        while (!replaced.isEmpty()) {
            allocator.free(replaced.removeFirst());
        }
        return changes.results(columns, SignedRows.take(updates.instants, given), Arrays.copyOf(retractions, count));
    }

    /** Notes a row of a store as given for a group that has none. */
    int keep(int group, RowStore source, int row) {
        int slot = allocator.allocate();
        measures.set(slot, source, row);
        slots[group] = slot;
        return slot;
    }

    /** Gives these groups the numbers from 0. No other has a row. */
    void retain(int[] groups) {
        slots = SignedRows.take(slots, groups);
    }

    @Override
    public void save(StateWriter out) {
        int[] groups = IntStream.range(0, slots.length)
                .filter(group -> slots[group] != NONE)
                .toArray();
        out.writeInts(groups);
        out.writeColumns(measures.columns(SignedRows.take(slots, groups)));
    }

    /** The groups have been reserved. */
    @Override
    public void restore(StateReader in) {
        int[] groups = in.readInts();
        RowStore saved = RowStore.of(new Batch(in.readColumns(), new long[groups.length]));
        for (int row = 0; row < groups.length; row++) {
            keep(groups[row], saved, row);
        }
    }

    @Override
    public long footprint() {
        return measures.footprint() + (long) slots.length * Integer.BYTES;
    }
}

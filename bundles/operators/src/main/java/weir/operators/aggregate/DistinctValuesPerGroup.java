package weir.operators.aggregate;

import static weir.support.slots.SlottedRowStore.NONE;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.IncrementalComputation;
import weir.operators.state.SpillConstants;
import weir.support.slots.IntDeque;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlotLists;
import weir.support.slots.SlottedRowStore;

/** Each group's different arguments, with the time at which they first came and the number of their copies. */
final class DistinctValuesPerGroup implements Stateful {
    private final SlottedRowStore seen;
    private final RowSlotHashIndex index;
    private final SlotAllocator allocator = new SlotAllocator();
    private final SlotLists byGroup = new SlotLists();
    private final boolean keepsEarliest;
    private long[] copies = {};
    private int reserved;

    DistinctValuesPerGroup(List<Type> types) {
        this(types, false);
    }

    /** @param keepsEarliest whether a copy with an earlier time takes the place of those before it. Copies are then not counted */
    DistinctValuesPerGroup(List<Type> types, boolean keepsEarliest) {
        this.keepsEarliest = keepsEarliest;
        seen = new SlottedRowStore(types);
        index = new RowSlotHashIndex(seen);
    }

    void reserve(int groups) {
        reserved = Math.max(reserved, groups);
    }

    /** Adds copies, or takes some away. Gives the rows that are new to their groups, and those that took the last copy. */
    int[] count(int[] groups, Batch arguments, IntToLongFunction copiesOfRow) {
        SlottedRowStore rows = SlottedRowStore.of(arguments);
        var changed = new IntDeque();
        for (int row = 0; row < groups.length; row++) {
            int slot = index.oldest(groups[row], rows, row);
            if (keepsEarliest && slot != NONE && rows.time(row) < seen.time(slot)) {
                forget(groups[row], slot);
                slot = NONE;
            }
            if (slot == NONE) {
                slot = allocator.allocate();
                seen.set(slot, rows, row);
                index.add(groups[row], slot);
                byGroup.add(groups[row], slot);
                copies = slot < copies.length ? copies : Arrays.copyOf(copies, 2 * slot + 1);
                copies[slot] = 0;
                changed.add(row);
            }
            copies[slot] += copiesOfRow.applyAsLong(row);
            if (copies[slot] < 0) {
                throw IncrementalComputation.neverInserted();
            } else if (copies[slot] == 0) {
                forget(groups[row], slot);
                changed.add(row);
            }
        }
        return changed.toArray();
    }

    /** Adds all that a group of the source has, and gives the arguments that are new. */
    Batch merge(int group, DistinctValuesPerGroup source, int sourceGroup) {
        int[] slots = source.byGroup.toArray(sourceGroup);
        Batch arguments = source.seen.rows(slots);
        return arguments.take(count(repeat(group, slots.length), arguments, row -> source.copies[slots[row]]));
    }

    Batch values(int group) {
        return seen.rows(byGroup.toArray(group));
    }

    void clear(int group) {
        for (int slot : byGroup.toArray(group)) {
            forget(group, slot);
        }
    }

    private void forget(int group, int slot) {
        index.removeOldest(group, seen, slot);
        byGroup.remove(group, slot);
        allocator.free(slot);
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(reserved);
        var groups = new IntDeque();
        var held = new IntDeque();
        for (int group = 0; group < reserved; group++) {
            for (int slot : byGroup.toArray(group)) {
                groups.add(group);
                held.add(slot);
            }
        }
        int[] slots = held.toArray();
        out.writeInts(groups.toArray());
        out.writeBatch(seen.rows(slots));
        out.writeLongs(IntStream.of(slots).mapToLong(slot -> copies[slot]).toArray());
    }

    /** The first version saved each group by itself, and had no need to count copies. */
    @Override
    public void restore(StateReader in) {
        reserve(in.readInt());
        if (in.version() < SpillConstants.STATE_VERSION) {
            for (int group = 0; group < reserved; group++) {
                int rows = in.readInt();
                count(repeat(group, rows), new Batch(in.readColumns(), in.readLongs()), row -> 1);
            }
            return;
        }
        int[] groups = in.readInts();
        Batch rows = in.readBatch();
        long[] saved = in.readLongs();
        count(groups, rows, row -> saved[row]);
    }

    @Override
    public long footprint() {
        return seen.footprint() + index.footprint() + byGroup.footprint() + (long) copies.length * Long.BYTES;
    }

    static int[] repeat(int group, int rows) {
        var groups = new int[rows];
        Arrays.fill(groups, group);
        return groups;
    }
}

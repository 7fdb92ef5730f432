package weir.operators.aggregate;

import static weir.support.slots.RowStore.NONE;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.relational.IncrementalComputation;
import weir.operators.state.SpillConstants;
import weir.support.slots.IntDeque;
import weir.support.slots.RowIndex;
import weir.support.slots.RowSignFilter;
import weir.support.slots.RowStore;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlotLists;

/** Shows an aggregate each group's different arguments once. */
final class DistinctAccumulator implements Accumulator {
    private final Accumulator plain;

    /** Each group's different arguments, with the time at which they first came. */
    private final RowStore seen;

    private final RowIndex index;
    private final SlotAllocator allocator = new SlotAllocator();
    private final SlotLists byGroup = new SlotLists();
    private long[] copies = {};
    private int reserved;

    DistinctAccumulator(Accumulator plain, List<Type> types) {
        this.plain = plain;
        seen = new RowStore(types);
        index = new RowIndex(seen);
    }

    @Override
    public void reserve(int groups) {
        plain.reserve(groups);
        reserved = Math.max(reserved, groups);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        addCopies(groups, arguments, row -> 1);
    }

    private void addCopies(int[] groups, Batch arguments, IntToLongFunction copiesOfRow) {
        int[] fresh = see(groups, arguments, copiesOfRow);
        if (fresh.length > 0) {
            plain.add(RowSignFilter.take(groups, fresh), arguments.take(fresh));
        }
    }

    /** Gives the rows that are new to their groups. */
    private int[] see(int[] groups, Batch arguments, IntToLongFunction copiesOfRow) {
        RowStore rows = RowStore.of(arguments);
        var fresh = new IntDeque();
        for (int row = 0; row < groups.length; row++) {
            int slot = index.oldest(groups[row], rows, row);
            if (slot == NONE) {
                slot = allocator.allocate();
                seen.set(slot, rows, row);
                index.add(groups[row], slot);
                byGroup.add(groups[row], slot);
                copies = slot < copies.length ? copies : Arrays.copyOf(copies, 2 * slot + 1);
                copies[slot] = 0;
                fresh.add(row);
            }
            copies[slot] += copiesOfRow.applyAsLong(row);
        }
        return fresh.toArray();
    }

    @Override
    public boolean canRemove() {
        return plain.canRemove();
    }

    @Override
    public void remove(int[] groups, Batch arguments) {
        RowStore rows = RowStore.of(arguments);
        var last = new IntDeque();
        for (int row = 0; row < groups.length; row++) {
            int slot = index.oldest(groups[row], rows, row);
            if (slot == NONE) {
                throw IncrementalComputation.neverInserted();
            }
            if (--copies[slot] == 0) {
                forget(groups[row], slot);
                last.add(row);
            }
        }
        if (!last.isEmpty()) {
            int[] gone = last.toArray();
            plain.remove(RowSignFilter.take(groups, gone), arguments.take(gone));
        }
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        var other = (DistinctAccumulator) source;
        int[] slots = other.byGroup.toArray(sourceGroup);
        if (slots.length > 0) {
            addCopies(repeat(group, slots.length), other.seen.rows(slots), row -> other.copies[slots[row]]);
        }
    }

    @Override
    public void clear(int group) {
        plain.clear(group);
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
    public Column results(int[] groups) {
        return plain.results(groups);
    }

    @Override
    public void save(StateWriter out) {
        plain.save(out);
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
        plain.restore(in);
        reserve(in.readInt());
        if (in.version() < SpillConstants.STATE_VERSION) {
            for (int group = 0; group < reserved; group++) {
                int rows = in.readInt();
                see(repeat(group, rows), new Batch(in.readColumns(), in.readLongs()), row -> 1);
            }
            return;
        }
        int[] groups = in.readInts();
        Batch rows = in.readBatch();
        long[] saved = in.readLongs();
        see(groups, rows, row -> saved[row]);
    }

    @Override
    public long footprint() {
        return plain.footprint()
                + seen.footprint()
                + index.footprint()
                + byGroup.footprint()
                + (long) copies.length * Long.BYTES;
    }

    private static int[] repeat(int group, int rows) {
        var groups = new int[rows];
        Arrays.fill(groups, group);
        return groups;
    }
}

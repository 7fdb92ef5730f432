package weir.operators.rank;

import java.util.Arrays;
import weir.operators.relational.IncrementalComputation;
import weir.support.slots.IntDeque;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/** The keyed rows that stand in all the partitions of a continuous rank. Each has the number of its arrival for a time. */
final class RankCandidateRows {
    /** The place of a row that is within the limits. Any other that stands has a place in its partition's heap. */
    static final int LEADING = -1;

    static final int RETRACTED = -2;

    final CompiledRank rank;
    final SlottedRowStore store;
    long[] prefixes = {};
    int[] places = {};

    private final RowSlotHashIndex index;
    private final SlotAllocator slots = new SlotAllocator();
    private final IntDeque retracted = new IntDeque();

    RankCandidateRows(CompiledRank rank) {
        this.rank = rank;
        store = new SlottedRowStore(rank.keyedTypes);
        index = new RowSlotHashIndex(store);
    }

    /** @param prefix from {@link RankRowOrder#lastingPrefixes} */
    int add(SlottedRowStore source, int row, long prefix) {
        int slot = slots.allocate();
        if (slot == places.length) {
            places = Arrays.copyOf(places, slot + (slot >> 1) + 1);
            prefixes = Arrays.copyOf(prefixes, places.length);
        }
        store.set(slot, source, row);
        index.add(slot);
        prefixes[slot] = prefix;
        return slot;
    }

    /** The slot of the oldest equal row. It can be read until {@link #freeRetracted}. */
    int retract(SlottedRowStore source, int row) {
        int slot = index.removeOldest(source, row);
        if (slot == SlottedRowStore.NONE) {
            throw IncrementalComputation.neverInserted();
        }
        retracted.add(slot);
        return slot;
    }

    void freeRetracted() {
        while (!retracted.isEmpty()) {
            slots.free(retracted.removeFirst());
        }
    }

    /** By the sort keys alone. */
    int compare(int slot, long prefix, int other, long otherPrefix) {
        return prefix != otherPrefix
                ? Long.compareUnsigned(prefix, otherPrefix)
                : rank.keyedOrder.compare(store, slot, store, other);
    }

    /** Ties are in order of arrival. */
    boolean precedes(int slot, long prefix, int other, long otherPrefix) {
        int order = compare(slot, prefix, other, otherPrefix);
        return order == 0 ? store.time(slot) < store.time(other) : order < 0;
    }

    RankNumberAssigner newCounter() {
        return new RankNumberAssigner(rank, rank.keyedOrder, store);
    }

    /** The slots of the rows that stand, in no order. */
    int[] standing() {
        var standing = new IntDeque();
        for (int slot = 0; slot < slots.bound(); slot++) {
            if (places[slot] != RETRACTED) {
                standing.add(slot);
            }
        }
        return standing.toArray();
    }

    long footprint() {
        return store.footprint() + index.footprint() + (long) places.length * (Long.BYTES + Integer.BYTES);
    }
}

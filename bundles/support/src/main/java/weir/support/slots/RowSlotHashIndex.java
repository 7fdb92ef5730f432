package weir.support.slots;

import static weir.support.slots.SlottedRowStore.NONE;

import java.util.Arrays;

/** Finds slots of a {@link SlottedRowStore} by their values, as a retraction must. Of equal rows, the one that was added first is found first. */
public final class RowSlotHashIndex {
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final SlottedRowStore rows;

    /** By open addressing, for each distinct row: its hash, and below that its newest slot plus one. Zero is a free place. */
    private long[] table = new long[8];

    /** Equal rows form a ring from older to newer, in which the newest points to the oldest. */
    private int[] next = {};

    private int distinct;

    public RowSlotHashIndex(SlottedRowStore rows) {
        this.rows = rows;
    }

    /**
     * The slot's row must stay as it is until it is removed.
     *
     * @return the newest slot that had an equal row, or {@link SlottedRowStore#NONE}
     */
    public int add(int slot) {
        return add(0, slot);
    }

    /** The same within one of several sets, which any number names. A row is found only in its own. */
    public int add(int set, int slot) {
        if (slot >= next.length) {
            next = Arrays.copyOf(next, Math.max(slot + 1, 2 * next.length));
        }
        int hash = hash(set, rows, slot);
        int place = placeOf(hash, rows, slot);
        int newest = slotAt(place);
        table[place] = ((long) hash << Integer.SIZE) | (slot + 1);
        if (newest != NONE) {
            next[slot] = next[newest];
            next[newest] = slot;
            return newest;
        }
        next[slot] = slot;
        if (++distinct * 2 > table.length) {
            grow();
        }
        return NONE;
    }

    /** The oldest slot whose row equals one of any store, or {@link SlottedRowStore#NONE}. */
    public int oldest(SlottedRowStore other, int otherSlot) {
        return oldest(0, other, otherSlot);
    }

    public int oldest(int set, SlottedRowStore other, int otherSlot) {
        int newest = slotAt(placeOf(hash(set, other, otherSlot), other, otherSlot));
        return newest == NONE ? NONE : next[newest];
    }

    /** The same, which it then forgets. */
    public int removeOldest(SlottedRowStore other, int otherSlot) {
        return removeOldest(0, other, otherSlot);
    }

    public int removeOldest(int set, SlottedRowStore other, int otherSlot) {
        int place = placeOf(hash(set, other, otherSlot), other, otherSlot);
        int newest = slotAt(place);
        if (newest == NONE) {
            return NONE;
        }
        int oldest = next[newest];
        if (oldest == newest) {
            free(place);
        } else {
            next[newest] = next[oldest];
        }
        return oldest;
    }

    /** The heap that it holds, in bytes. */
    public long footprint() {
        return (long) table.length * Long.BYTES + (long) next.length * Integer.BYTES;
    }

    /** The factor is odd, so equal rows of two sets never have one hash. */
    private static int hash(int set, SlottedRowStore store, int slot) {
        return store.hash(slot) + set * GOLDEN_RATIO;
    }

    private int slotAt(int place) {
        return (int) table[place] - 1;
    }

    private static int hashOf(long entry) {
        return (int) (entry >>> Integer.SIZE);
    }

    private int placeOf(int hash, SlottedRowStore other, int otherSlot) {
        int mask = table.length - 1;
        int place = hash & mask;
        while (table[place] != 0 && !(hashOf(table[place]) == hash && rows.equal(slotAt(place), other, otherSlot))) {
            place = (place + 1) & mask;
        }
        return place;
    }

    /** Moves up each later entry that could otherwise no longer be reached. */
    private void free(int place) {
        int mask = table.length - 1;
        int gap = place;
        for (int later = (gap + 1) & mask; table[later] != 0; later = (later + 1) & mask) {
            if (((later - hashOf(table[later])) & mask) >= ((later - gap) & mask)) {
                table[gap] = table[later];
                gap = later;
            }
        }
        table[gap] = 0;
        distinct--;
    }

    private void grow() {
        long[] old = table;
        table = new long[2 * old.length];
        int mask = table.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int place = hashOf(entry) & mask;
                while (table[place] != 0) {
                    place = (place + 1) & mask;
                }
                table[place] = entry;
            }
        }
    }
}

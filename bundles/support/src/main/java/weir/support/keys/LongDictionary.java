package weir.support.keys;

import org.jspecify.annotations.Nullable;

/** Numbers longs from 0 in order of first sight, by open addressing. */
final class LongDictionary {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private static final int AT_ONCE = 256;
    private static final int CACHED_LONGS = 1 << 15;

    /** Each slot is a key, and beside it, in the same cache line, its id plus one. Zero there marks a free slot. */
    private long[] slots = new long[16];

    private int nullId = KeyIndex.ABSENT;
    private int size;

    int size() {
        return size;
    }

    private int idOfNull(boolean adding) {
        if (nullId == KeyIndex.ABSENT && adding) {
            nullId = size++;
        }
        return nullId;
    }

    int idOf(long key, boolean adding) {
        int slot = slotOf(key);
        if (slots[slot + 1] != 0 || !adding) {
            return (int) slots[slot + 1] - 1;
        }
        slots[slot] = key;
        slots[slot + 1] = ++size;
        if (size > slots.length / 4) {
            resize(2 * slots.length);
        }
        return size - 1;
    }

    /** The ids of a column's values, which may have NULLs. */
    int[] idsOf(long[] keys, boolean @Nullable [] nulls, boolean adding) {
        var ids = new int[keys.length];
        for (int from = 0; from < keys.length; from += AT_ONCE) {
            int to = Math.min(keys.length, from + AT_ONCE);
            if (slots.length > CACHED_LONGS) {
                // With no branch between them, these reads wait for memory all at once, and the look-ups then need not.
                for (int row = from; row < to; row++) {
                    ids[row] = (int) slots[firstSlot(keys[row])];
                }
            }
            for (int row = from; row < to; row++) {
                ids[row] = nulls != null && nulls[row] ? idOfNull(adding) : idOf(keys[row], adding);
            }
        }
        return ids;
    }

    void expect(int keys) {
        int length = Integer.highestOneBit(Math.min(keys, 1 << 26)) * 4;
        if (length > slots.length) {
            resize(length);
        }
    }

    private int firstSlot(long key) {
        return (int) ((key * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(slots.length - 1)) & ~1;
    }

    private int slotOf(long key) {
        int mask = slots.length - 1;
        int slot = firstSlot(key);
        while (slots[slot + 1] != 0 && slots[slot] != key) {
            slot = (slot + 2) & mask;
        }
        return slot;
    }

    private void resize(int length) {
        long[] old = slots;
        slots = new long[length];
        for (int from = 0; from < old.length; from += 2) {
            if (old[from + 1] != 0) {
                int slot = slotOf(old[from]);
                slots[slot] = old[from];
                slots[slot + 1] = old[from + 1];
            }
        }
    }
}

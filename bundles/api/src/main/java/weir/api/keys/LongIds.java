package weir.api.keys;

/** Numbers longs from 0 in order of first sight, by open addressing. */
final class LongIds {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long[] keys = new long[8];
    /** A key's id plus one, so that zero marks a free slot. */
    private int[] slots = new int[8];

    private int nullId = KeyIndex.ABSENT;
    private int size;

    int idOfNull(boolean adding) {
        if (nullId == KeyIndex.ABSENT && adding) {
            nullId = size++;
        }
        return nullId;
    }

    int idOf(long key, boolean adding) {
        int slot = slotOf(key);
        if (slots[slot] != 0 || !adding) {
            return slots[slot] - 1;
        }
        keys[slot] = key;
        slots[slot] = ++size;
        if (size * 2 > slots.length) {
            grow();
        }
        return size - 1;
    }

    private int slotOf(long key) {
        int mask = slots.length - 1;
        int slot = (int) ((key * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(mask));
        while (slots[slot] != 0 && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        long[] oldKeys = keys;
        int[] oldSlots = slots;
        keys = new long[oldKeys.length * 2];
        slots = new int[oldSlots.length * 2];
        for (int old = 0; old < oldSlots.length; old++) {
            if (oldSlots[old] != 0) {
                int slot = slotOf(oldKeys[old]);
                keys[slot] = oldKeys[old];
                slots[slot] = oldSlots[old];
            }
        }
    }
}

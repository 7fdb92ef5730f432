package weir.api.keys;

import org.jspecify.annotations.Nullable;
import weir.api.data.StringColumn;

/** Numbers strings from 0 in order of first sight, by open addressing. A coded column costs one look-up for each code. */
final class StringIds {
    private static final int GOLDEN_RATIO = 0x9E3779B9;
    /** A table by code is made once the rows seen are at least this fraction of the dictionary, so that it pays. */
    private static final int ENTRIES_PER_ROW = 8;

    private @Nullable String[] keys = new String[8];
    /** Each slot's hash in the high half, and its id in the low half. */
    private long[] slots = new long[8];

    private int nullId = KeyIndex.ABSENT;
    private int size;

    private @Nullable String[] dictionary = {};
    private long rowsUnderDictionary;
    /** For each code of the dictionary, its id plus one, or zero where that is not known. */
    private int[] idsByCode = {};

    int[] idsOf(StringColumn column, boolean adding) {
        var ids = new int[column.size()];
        int[] codes = column.codes();
        if (codes == null || !remembers(column)) {
            for (int row = 0; row < ids.length; row++) {
                ids[row] = idOf(column.get(row), adding);
            }
            return ids;
        }
        for (int row = 0; row < ids.length; row++) {
            int id = idsByCode[codes[row]] - 1;
            if (id == KeyIndex.ABSENT) {
                id = idOf(dictionary[codes[row]], adding);
                idsByCode[codes[row]] = id + 1;
            }
            ids[row] = id;
        }
        return ids;
    }

    private boolean remembers(StringColumn column) {
        if (column.entries() != dictionary) {
            dictionary = column.entries();
            rowsUnderDictionary = 0;
            idsByCode = new int[0];
        }
        rowsUnderDictionary += column.size();
        if (idsByCode.length == 0 && rowsUnderDictionary * ENTRIES_PER_ROW >= dictionary.length) {
            idsByCode = new int[dictionary.length];
        }
        return idsByCode.length > 0;
    }

    @SuppressWarnings("ReferenceEquality") // The same object is the common case, and needs no look at the text.
    private int idOf(@Nullable String key, boolean adding) {
        if (key == null) {
            if (nullId == KeyIndex.ABSENT && adding) {
                nullId = size++;
            }
            return nullId;
        }
        int hash = key.hashCode();
        int mask = slots.length - 1;
        for (int slot = firstSlot(hash); ; slot = (slot + 1) & mask) {
            String found = keys[slot];
            if (found == key) {
                return (int) slots[slot];
            }
            if (found != null && (int) (slots[slot] >> 32) == hash && found.equals(key)) {
                // The object that has just come is the likelier to come again.
                keys[slot] = key;
                return (int) slots[slot];
            }
            if (found == null) {
                return adding ? insert(key, hash, slot) : KeyIndex.ABSENT;
            }
        }
    }

    private int firstSlot(int hash) {
        return (hash * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(slots.length - 1);
    }

    private int insert(String key, int hash, int slot) {
        keys[slot] = key;
        slots[slot] = ((long) hash << 32) | size++;
        if (size * 2 > slots.length) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        @Nullable String[] oldKeys = keys;
        long[] oldSlots = slots;
        keys = new String[oldKeys.length * 2];
        slots = new long[oldSlots.length * 2];
        for (int old = 0; old < oldKeys.length; old++) {
            if (oldKeys[old] != null) {
                int slot = firstSlot((int) (oldSlots[old] >> 32));
                while (keys[slot] != null) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                keys[slot] = oldKeys[old];
                slots[slot] = oldSlots[old];
            }
        }
    }
}

package weir.api.keys;

import java.util.Arrays;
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

    private final Object identity = new Object();
    private @Nullable Object lastCoder;
    private long rowsUnderCoder;
    /** For each code of the last coder, its id plus one, or zero where that is not known. */
    private int[] idsByCode = {};

    int[] idsOf(StringColumn column, boolean adding) {
        int[] codes = column.codes();
        StringColumn.Numbering numbering = column.numbering();
        if (codes != null && remembers(column.entries(), column.entries().length, column.size())) {
            return byCodes(column, codes, adding);
        }
        if (numbering != null && remembers(numbering.owner(), numbering.bound(), column.size())) {
            return byCodes(column, numbering.numbers(), adding);
        }
        var ids = new int[column.size()];
        for (int row = 0; row < ids.length; row++) {
            ids[row] = idOf(column.get(row), adding);
        }
        if (adding && numbering == null) {
            column.keep(new StringColumn.Numbering(identity, size, ids.clone()));
        }
        return ids;
    }

    private int[] byCodes(StringColumn column, int[] codes, boolean adding) {
        var ids = new int[codes.length];
        for (int row = 0; row < ids.length; row++) {
            int id = idsByCode[codes[row]] - 1;
            if (id == KeyIndex.ABSENT) {
                id = idOf(column.get(row), adding);
                idsByCode[codes[row]] = id + 1;
            }
            ids[row] = id;
        }
        return ids;
    }

    /** Whether it has a table for the codes of a dictionary or a numbering, all of which are below a bound. */
    @SuppressWarnings("ReferenceEquality") // Codes mean the same only under the very same coder.
    private boolean remembers(Object coder, int bound, int rows) {
        if (coder != lastCoder) {
            lastCoder = coder;
            rowsUnderCoder = 0;
            idsByCode = new int[0];
        }
        rowsUnderCoder += rows;
        if (idsByCode.length < bound && rowsUnderCoder * ENTRIES_PER_ROW >= bound) {
            idsByCode = Arrays.copyOf(idsByCode, Math.max(bound, 2 * idsByCode.length));
        }
        return idsByCode.length >= bound;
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

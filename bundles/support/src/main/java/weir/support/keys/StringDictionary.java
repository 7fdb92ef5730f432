package weir.support.keys;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.api.data.StringColumn;

/** Numbers strings from 0 in order of first sight, by open addressing. A coded column costs one look-up for each code. */
final class StringDictionary {
    private static final int GOLDEN_RATIO = 0x9E3779B9;
    private static final int CACHED_SLOTS = 1 << 16;

    /** A table by code is made once the rows seen are at least this fraction of the dictionary, so that it pays. */
    private static final int ENTRIES_PER_ROW = 8;

    private @Nullable String[] keys = new String[8];
    private int[] ids = new int[8];
    private int[] hashes = new int[8];
    /** What was read of a large table only to have it in the cache. It is kept so that the compiler does not leave that out. */
    @SuppressWarnings("UnusedVariable")
    private int fetched;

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
        int[] found = codes == null ? ofTexts(column.entries(), adding) : byRows(column, adding);
        if (adding && numbering == null) {
            column.keep(new StringColumn.Numbering(identity, size, found.clone()));
        }
        return found;
    }

    int size() {
        return size;
    }

    void expect(int count) {
        int length = Integer.highestOneBit(Math.min(count, 1 << 26)) * 4;
        if (length > keys.length) {
            resize(length);
        }
    }

    /**
     * In short passes, so that many reads wait for memory at once: the hashes, then the texts that sit as the very same object in
     * their first or second slot, and then the rest.
     */
    @SuppressWarnings("ReferenceEquality")
    private int[] ofTexts(@Nullable String[] texts, boolean adding) {
        var found = new int[texts.length];
        for (int row = 0; row < texts.length; row++) {
            String text = texts[row];
            found[row] = text == null ? 0 : text.hashCode();
        }
        @Nullable String[] table = keys;
        int[] tableIds = ids;
        int shift = Integer.numberOfLeadingZeros(table.length - 1);
        int missing = 0;
        for (int row = 0; table.length > CACHED_SLOTS && row < texts.length; row++) {
            int slot = (found[row] * GOLDEN_RATIO) >>> shift;
            fetched += tableIds[slot] + hashes[slot] + (table[slot] == null ? 0 : 1);
        }
        for (int row = 0; row < texts.length; row++) {
            String text = texts[row];
            int first = (found[row] * GOLDEN_RATIO) >>> shift;
            int slot = table[first] == text ? first : (first + 1) & (table.length - 1);
            found[row] = table[slot] == text && text != null ? tableIds[slot] : KeyIndex.ABSENT;
            missing |= found[row];
        }
        for (int row = 0; missing < 0 && row < texts.length; row++) {
            if (found[row] == KeyIndex.ABSENT) {
                found[row] = idOf(texts[row], adding);
            }
        }
        return found;
    }

    private int[] byRows(StringColumn column, boolean adding) {
        var found = new int[column.size()];
        for (int row = 0; row < found.length; row++) {
            found[row] = idOf(column.get(row), adding);
        }
        return found;
    }

    private int[] byCodes(StringColumn column, int[] codes, boolean adding) {
        var found = new int[codes.length];
        int[] known = idsByCode;
        int missing = 0;
        for (int row = 0; row < found.length; row++) {
            found[row] = known[codes[row]] - 1;
            missing |= found[row];
        }
        for (int row = 0; missing < 0 && row < found.length; row++) {
            if (known[codes[row]] == 0) {
                known[codes[row]] = idOf(column.get(row), adding) + 1;
            }
            found[row] = known[codes[row]] - 1;
        }
        return found;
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
        int mask = keys.length - 1;
        for (int slot = firstSlot(hash); ; slot = (slot + 1) & mask) {
            String found = keys[slot];
            if (found == key) {
                return ids[slot];
            }
            if (found != null && hashes[slot] == hash && found.equals(key)) {
                // The object that has just come is the likelier to come again.
                keys[slot] = key;
                return ids[slot];
            }
            if (found == null) {
                return adding ? insert(key, hash, slot) : KeyIndex.ABSENT;
            }
        }
    }

    private int firstSlot(int hash) {
        return (hash * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(keys.length - 1);
    }

    private int insert(String key, int hash, int slot) {
        keys[slot] = key;
        hashes[slot] = hash;
        ids[slot] = size++;
        if (size * 2 > keys.length) {
            resize(2 * keys.length);
        }
        return size - 1;
    }

    private void resize(int length) {
        @Nullable String[] oldKeys = keys;
        int[] oldIds = ids;
        int[] oldHashes = hashes;
        keys = new String[length];
        ids = new int[length];
        hashes = new int[length];
        for (int old = 0; old < oldKeys.length; old++) {
            if (oldKeys[old] != null) {
                int slot = firstSlot(oldHashes[old]);
                while (keys[slot] != null) {
                    slot = (slot + 1) & (length - 1);
                }
                keys[slot] = oldKeys[old];
                ids[slot] = oldIds[old];
                hashes[slot] = oldHashes[old];
            }
        }
    }
}

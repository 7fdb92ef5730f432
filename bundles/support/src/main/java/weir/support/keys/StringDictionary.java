package weir.support.keys;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.api.data.StringColumn;

/** Numbers strings from 0 in order of first sight, by open addressing. A coded column costs one look-up for each code. */
final class StringDictionary {
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    /** Up to this many slots stay in the cache, so a table that small is kept sparse, and few keys lie beyond their second slot. */
    private static final int CACHED_SLOTS = 1 << 15;

    /** A table by code is made once the rows seen are at least this fraction of the dictionary, so that it pays. */
    private static final int ENTRIES_PER_ROW = 8;

    /** Each is a key's hash, above its id plus one. Zero marks a free slot. */
    private long[] slots = new long[8];

    /** By id plus one. */
    private @Nullable String[] keys = new String[8];

    private int nullId = KeyIndex.ABSENT;
    private int size;

    private final Object identity = new Object();
    private @Nullable Object lastCoder;
    private long rowsUnderCoder;
    /** For each code of the last coder, its id plus one, or zero where that is not known. */
    private int[] idsByCode = {};

    int[] idsOf(StringColumn column, boolean adding) {
        int[] codes = column.codes();
        StringColumn.TextNumbering numbering = column.numbering();
        if (codes != null && remembers(column.entries(), column.entries().length, column.size())) {
            return byCodes(column, codes, adding);
        }
        if (numbering != null && remembers(numbering.owner(), numbering.bound(), column.size())) {
            return byCodes(column, numbering.numbers(), adding);
        }
        int[] found = codes == null ? ofTexts(column.entries(), adding) : byRows(column, adding);
        if (adding && numbering == null) {
            column.keep(new StringColumn.TextNumbering(identity, size, found.clone()));
        }
        return found;
    }

    int size() {
        return size;
    }

    void expect(int count) {
        int length = Integer.highestOneBit(Math.min(count, 1 << 26)) * 4;
        length *= length < CACHED_SLOTS ? 2 : 1;
        if (length > slots.length) {
            resize(length);
        }
        if (count >= keys.length) {
            keys = Arrays.copyOf(keys, count + 1);
        }
    }

    /**
     * In short passes with no branch to guess, so that many reads wait for memory at once: the hashes; the first or second slot that has
     * each; and whether that slot's key is the very same object. The rest are then looked up one by one.
     */
    private int[] ofTexts(@Nullable String[] texts, boolean adding) {
        var found = new int[texts.length];
        for (int row = 0; row < texts.length; row++) {
            String text = texts[row];
            found[row] = text == null ? 0 : text.hashCode();
        }
        long[] table = slots;
        int mask = table.length - 1;
        int shift = Integer.numberOfLeadingZeros(mask);
        for (int row = 0; row < found.length; row++) {
            int slot = (found[row] * GOLDEN_RATIO) >>> shift;
            long first = table[slot & mask];
            long second = table[(slot + 1) & mask];
            long firstMatches =
                    (((first >>> Integer.SIZE) ^ Integer.toUnsignedLong(found[row])) - 1) >> (Long.SIZE - 1);
            found[row] = (int) (second ^ ((first ^ second) & firstMatches));
        }
        for (int row = nextUnknown(texts, found, 0); row < found.length; row = nextUnknown(texts, found, row + 1)) {
            found[row] = idOf(texts[row], adding);
        }
        return found;
    }

    /** Turns the guesses into ids, up to the first that may be wrong. */
    @SuppressWarnings("ReferenceEquality")
    private int nextUnknown(@Nullable String[] texts, int[] guesses, int from) {
        @Nullable String[] known = keys;
        int row = from;
        for (; row < guesses.length && known[guesses[row]] == texts[row] && guesses[row] != 0; row++) {
            guesses[row]--;
        }
        return row;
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
                nullId = number(null);
            }
            return nullId;
        }
        int hash = key.hashCode();
        int slot = firstSlot(hash);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int place = (int) slots[slot];
            if (hashIn(slots[slot]) == hash && keys[place] == key) {
                return place - 1;
            }
            if (hashIn(slots[slot]) == hash && key.equals(keys[place])) {
                // The object that has just come is the likelier to come again.
                keys[place] = key;
                return place - 1;
            }
        }
        return adding ? insert(key, hash, slot) : KeyIndex.ABSENT;
    }

    private static int hashIn(long slot) {
        return (int) (slot >>> Integer.SIZE);
    }

    private int firstSlot(int hash) {
        return (hash * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(slots.length - 1);
    }

    private int insert(String key, int hash, int slot) {
        int id = number(key);
        slots[slot] = (long) hash << Integer.SIZE | (id + 1);
        if (size > slots.length / (slots.length < CACHED_SLOTS ? 4 : 2)) {
            resize(2 * slots.length);
        }
        return id;
    }

    private int number(@Nullable String key) {
        if (size + 1 == keys.length) {
            keys = Arrays.copyOf(keys, 2 * keys.length);
        }
        keys[size + 1] = key;
        return size++;
    }

    private void resize(int length) {
        long[] old = slots;
        slots = new long[length];
        for (long entry : old) {
            if (entry != 0) {
                int slot = firstSlot(hashIn(entry));
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (length - 1);
                }
                slots[slot] = entry;
            }
        }
    }
}

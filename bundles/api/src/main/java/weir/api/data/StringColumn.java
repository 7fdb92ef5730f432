package weir.api.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A STRING column, plain or dictionary-coded.
 *
 * <p>Columns may share a dictionary, and their maker may fill its unused entries later, but never changes one. So what a
 * reader has learnt about a code holds for as long as {@link #entries()} is the same array.
 */
public final class StringColumn implements Column {
    private final @Nullable String[] entries;
    private final int @Nullable [] codes;
    private @Nullable TextNumbering numbering;
    private int searches;
    private @Nullable InvertedIndex invertedIndex;

    /**
     * A number for each row, from 0 and below a bound, that the owner gives to that text in any column. It saves hashing a text again.
     *
     * @param owner stands for whoever gave the numbers, by its identity
     */
    public record TextNumbering(Object owner, int bound, int[] numbers) {}

    private StringColumn(@Nullable String[] entries, int @Nullable [] codes) {
        this.entries = entries;
        this.codes = codes;
    }

    public static StringColumn plain(@Nullable String[] values) {
        return new StringColumn(values, null);
    }

    /** A column whose row {@code i} is {@code dictionary[codes[i]]}. A null entry is NULL, and entries may repeat. */
    public static StringColumn coded(@Nullable String[] dictionary, int[] codes) {
        return new StringColumn(dictionary, codes);
    }

    public @Nullable String get(int row) {
        return entries[codes == null ? row : codes[row]];
    }

    /** The dictionary, or the values themselves if the column is plain. */
    public @Nullable String[] entries() {
        return entries;
    }

    /** Each row's index into {@link #entries()}, or null if the column is plain. */
    public int @Nullable [] codes() {
        return codes;
    }

    /** The rows that have a value, in order. The array must not be changed. A column that is searched often gets an index. */
    public int[] rowsOf(String wanted) {
        InvertedIndex index = invertedIndex;
        if (index == null && ++searches >= InvertedIndex.WORTH_IT) {
            index = new InvertedIndex(this);
            invertedIndex = index;
        }
        if (index != null) {
            return index.of(wanted);
        }
        var rows = new int[size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += wanted.equals(get(row)) ? 1 : 0;
        }
        return Arrays.copyOf(rows, count);
    }

    @Override
    public Type type() {
        return Type.STRING;
    }

    @Override
    public int size() {
        return codes == null ? entries.length : codes.length;
    }

    @Override
    public boolean isNull(int row) {
        return get(row) == null;
    }

    @Override
    public boolean @Nullable [] nulls() {
        return NullMasks.of(this);
    }

    @Override
    public @Nullable Object value(int row) {
        return get(row);
    }

    @Override
    public StringColumn take(int[] rows) {
        if (codes == null) {
            var taken = new @Nullable String[rows.length];
            for (int i = 0; i < rows.length; i++) {
                taken[i] = entries[rows[i]];
            }
            return plain(taken);
        }
        var taken = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = codes[rows[i]];
        }
        return coded(entries, taken);
    }

    @Override
    public StringColumn slice(int from, int to) {
        return codes == null
                ? plain(Arrays.copyOfRange(entries, from, to))
                : coded(entries, Arrays.copyOfRange(codes, from, to));
    }

    @Override
    public int compare(int row, Column other, int otherRow) {
        String left = get(row);
        String right = ((StringColumn) other).get(otherRow);
        return left == null || right == null ? Boolean.compare(left == null, right == null) : left.compareTo(right);
    }

    /** The numbering that was last kept with this column. Any thread may see an older one, or none. */
    public @Nullable TextNumbering numbering() {
        return numbering;
    }

    /** Keeps a numbering in the place of the last. It is for hash tables, and changes no value. */
    public void keep(TextNumbering known) {
        numbering = known;
    }
}

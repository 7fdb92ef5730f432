package weir.api.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A BYTES column. */
public final class BytesColumn implements Column {
    private final @Nullable Bytes[] values;

    /** @param values null for a NULL */
    public BytesColumn(@Nullable Bytes[] values) {
        this.values = values;
    }

    public @Nullable Bytes[] values() {
        return values;
    }

    @Override
    public Type type() {
        return Type.BYTES;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public boolean isNull(int row) {
        return values[row] == null;
    }

    @Override
    public boolean @Nullable [] nulls() {
        return NullMasks.of(this);
    }

    @Override
    public @Nullable Bytes value(int row) {
        return values[row];
    }

    @Override
    public BytesColumn take(int[] rows) {
        var taken = new @Nullable Bytes[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        return new BytesColumn(taken);
    }

    @Override
    public BytesColumn slice(int from, int to) {
        return new BytesColumn(Arrays.copyOfRange(values, from, to));
    }

    @Override
    public int compare(int row, Column other, int otherRow) {
        Bytes left = values[row];
        Bytes right = ((BytesColumn) other).values[otherRow];
        return left == null || right == null ? Boolean.compare(left == null, right == null) : left.compareTo(right);
    }
}

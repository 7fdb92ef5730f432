package weir.api.data;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A BOOLEAN column. */
public final class BooleanColumn implements Column {

    private final boolean[] values;
    private final boolean @Nullable [] nulls;

    public BooleanColumn(boolean[] values, boolean @Nullable [] nulls) {

        this.values = values;
        this.nulls = NullMasks.checked(nulls, values.length);
    }

    public boolean get(int row) {
        return values[row];
    }

    public boolean[] values() {
        return values;
    }

    /** Whether the row is true: neither false nor NULL. */
    public boolean isTrue(int row) {
        return values[row] && !isNull(row);
    }

    /** The rows that are true, in order. */
    public int[] trueRows() {
        var rows = new int[values.length];
        int count = 0;
        for (int row = 0; row < values.length; row++) {
            rows[count] = row;
            count += values[row] ? 1 : 0;
        }
        if (nulls != null) {
            int candidates = count;
            count = 0;
            for (int i = 0; i < candidates; i++) {
                rows[count] = rows[i];
                count += nulls[rows[i]] ? 0 : 1;
            }
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    @Override
    public Type type() {
        return Type.BOOLEAN;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    @Override
    public boolean @Nullable [] nulls() {
        return nulls;
    }

    @Override
    public @Nullable Object value(int row) {
        return isNull(row) ? null : values[row];
    }

    @Override
    public BooleanColumn take(int[] rows) {
        return new BooleanColumn(requireNonNull(NullMasks.take(values, rows)), NullMasks.take(nulls, rows));
    }

    @Override
    public BooleanColumn slice(int from, int to) {
        return new BooleanColumn(Arrays.copyOfRange(values, from, to), NullMasks.slice(nulls, from, to));
    }

    @Override
    public int compare(int row, Column other, int otherRow) {
        return isNull(row) || other.isNull(otherRow)
                ? Boolean.compare(isNull(row), other.isNull(otherRow))
                : Boolean.compare(values[row], ((BooleanColumn) other).values[otherRow]);
    }
}

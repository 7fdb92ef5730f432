package weir.api.data;

import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A BIGINT, TIMESTAMP or INTERVAL column, or the unscaled values of a DECIMAL of up to 18 digits. */
public final class LongColumn implements Column {
    private final Type type;
    private final long[] values;
    private final boolean @Nullable [] nulls;
    private int searches;
    private @Nullable InvertedIndex invertedIndex;

    public LongColumn(Type type, long[] values, boolean @Nullable [] nulls) {
        if (!type.isHeldInLongs()) {
            throw new IllegalArgumentException(type + " is not held in longs");
        }
        this.type = type;
        this.values = values;
        this.nulls = NullMasks.checked(nulls, values.length);
    }

    public long get(int row) {
        return values[row];
    }

    public long[] values() {
        return values;
    }

    /** The rows that have a value, in order. The array must not be changed. A column that is searched often gets an index. */
    public int[] rowsOf(long wanted) {
        InvertedIndex index = invertedIndex;
        if (index == null && ++searches >= InvertedIndex.WORTH_IT) {
            index = new InvertedIndex(new LongColumn(Type.BIGINT, values, nulls));
            invertedIndex = index;
        }
        if (index != null) {
            return index.of(wanted);
        }
        var rows = new int[size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += values[row] == wanted && !isNull(row) ? 1 : 0;
        }
        return Arrays.copyOf(rows, count);
    }

    @Override
    public Type type() {
        return type;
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
        if (isNull(row)) {
            return null;
        }
        return type instanceof Type.Decimal decimal
                ? BigDecimal.valueOf(values[row], decimal.scale())
                : (Object) values[row];
    }

    @Override
    public LongColumn take(int[] rows) {
        return new LongColumn(type, take(values, rows), NullMasks.take(nulls, rows));
    }

    static long[] take(long[] values, int[] rows) {
        var taken = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        return taken;
    }

    @Override
    public LongColumn slice(int from, int to) {
        return new LongColumn(type, Arrays.copyOfRange(values, from, to), NullMasks.slice(nulls, from, to));
    }

    @Override
    public int compare(int row, Column other, int otherRow) {
        return isNull(row) || other.isNull(otherRow)
                ? Boolean.compare(isNull(row), other.isNull(otherRow))
                : Long.compare(values[row], ((LongColumn) other).values[otherRow]);
    }
}

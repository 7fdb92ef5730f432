package weir.api.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A DOUBLE column. */
public final class DoubleColumn implements Column {

    private final double[] values;
    private final boolean @Nullable [] nulls;

    public DoubleColumn(double[] values, boolean @Nullable [] nulls) {

        this.values = values;
        this.nulls = NullMasks.checked(nulls, values.length);
    }

    public double get(int row) {
        return values[row];
    }

    public double[] values() {
        return values;
    }

    @Override
    public Type type() {
        return Type.DOUBLE;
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
    public DoubleColumn take(int[] rows) {
        var taken = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        return new DoubleColumn(taken, NullMasks.take(nulls, rows));
    }

    @Override
    public DoubleColumn slice(int from, int to) {
        return new DoubleColumn(Arrays.copyOfRange(values, from, to), NullMasks.slice(nulls, from, to));
    }

    @Override
    public int compare(int row, Column other, int otherRow) {
        return isNull(row) || other.isNull(otherRow)
                ? Boolean.compare(isNull(row), other.isNull(otherRow))
                : Double.compare(values[row] + 0.0, ((DoubleColumn) other).values[otherRow] + 0.0);
    }
}

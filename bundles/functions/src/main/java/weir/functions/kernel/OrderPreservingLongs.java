package weir.functions.kernel;

import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;

/** Longs that are equal and ordered as the values that they stand for are in {@link Column#compare}. */
public final class OrderPreservingLongs {
    private OrderPreservingLongs() {}

    public static long of(double number) {
        return mirrorNegative(Double.doubleToLongBits(number + 0.0));
    }

    /** The rank of a row of any type but STRING. */
    public static long of(Column column, int row) {
        if (column instanceof LongColumn longs) {
            return longs.get(row);
        }
        if (column instanceof DoubleColumn doubles) {
            return of(doubles.get(row));
        }
        return ((BooleanColumn) column).get(row) ? 1 : 0;
    }

    public static double toDouble(long rank) {
        return Double.longBitsToDouble(mirrorNegative(rank));
    }

    /** The bits of negative doubles count away from zero, and those of negative longs towards it. */
    private static long mirrorNegative(long bits) {
        return bits ^ (bits >> 63 >>> 1);
    }
}

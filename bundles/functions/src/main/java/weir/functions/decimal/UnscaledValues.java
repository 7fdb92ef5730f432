package weir.functions.decimal;

import java.math.BigDecimal;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;

/**
 * A view of a DECIMAL or BIGINT column of any width.
 *
 * @param highs null if every value is its low half
 */
@SuppressWarnings("ArrayRecordComponent")
public record UnscaledValues(long[] lows, long @Nullable [] highs, int scale) {
    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> 10 * power)
            .limit(Type.Decimal.LONG_PRECISION + 1L)
            .toArray();

    public static UnscaledValues of(Column column) {
        int scale = scaleOf(column.type());
        return column instanceof WideDecimalColumn wide
                ? new UnscaledValues(wide.lows(), wide.highs(), scale)
                : new UnscaledValues(((LongColumn) column).values(), null, scale);
    }

    /** It is 0 for a BIGINT. */
    public static int scaleOf(Type type) {
        return type instanceof Type.Decimal decimal ? decimal.scale() : 0;
    }

    /** Up to the 18th. */
    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** A column of a type of any width, all of whose values are longs. */
    static Column column(Type type, long[] values, boolean @Nullable [] nulls) {
        return type.isHeldInLongs()
                ? new LongColumn(type, values, nulls)
                : new WideDecimalColumn((Type.Decimal) type, values, null, nulls);
    }

    public long high(int row) {
        return highs == null ? lows[row] >> 63 : highs[row];
    }

    WideInteger read(int row, WideInteger into) {
        return into.set(high(row), lows[row]);
    }

    BigDecimal exact(int row) {
        return WideDecimalColumn.toBigDecimal(high(row), lows[row], scale);
    }

    /** A number of bits that hold the size of each of the first rows, with zeros appended; over 64 if longs may not do. */
    int bits(int size, int zeros) {
        if (highs != null || zeros > Type.Decimal.LONG_PRECISION) {
            return 2 * Long.SIZE;
        }
        long all = 0;
        for (int row = 0; row < size; row++) {
            all |= lows[row] ^ (lows[row] >> 63);
        }
        return 2 * Long.SIZE - Long.numberOfLeadingZeros(all) - Long.numberOfLeadingZeros(powerOfTen(zeros));
    }
}

package weir.api.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A DECIMAL column of more than 18 digits. Each unscaled value is 128 bits in two's complement, as a high and a low half. */
public final class WideDecimalColumn implements Column {
    private final Type.Decimal type;
    private final long[] lows;
    private final long @Nullable [] highs;
    private final boolean @Nullable [] nulls;

    /** @param highs may be null if every value is its low half, read as a signed long */
    public WideDecimalColumn(Type.Decimal type, long[] lows, long @Nullable [] highs, boolean @Nullable [] nulls) {
        if (type.isHeldInLongs()) {
            throw new IllegalArgumentException(type + " is held in a LongColumn");
        }
        this.type = type;
        this.lows = lows;
        this.highs = highs;
        this.nulls = NullMasks.checked(nulls, lows.length);
    }

    /** The number that two halves stand for. */
    public static BigDecimal toBigDecimal(long high, long low, int scale) {
        if (high == low >> 63) {
            return BigDecimal.valueOf(low, scale);
        }
        byte[] bits =
                ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
        return new BigDecimal(new BigInteger(bits), scale);
    }

    public long low(int row) {
        return lows[row];
    }

    public long high(int row) {
        return highs == null ? lows[row] >> 63 : highs[row];
    }

    public long[] lows() {
        return lows;
    }

    /** The high halves, or null, which promises that every value is its low half, read as a signed long. */
    public long @Nullable [] highs() {
        return highs;
    }

    @Override
    public Type.Decimal type() {
        return type;
    }

    @Override
    public int size() {
        return lows.length;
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
    public @Nullable BigDecimal value(int row) {
        return isNull(row) ? null : toBigDecimal(high(row), lows[row], type.scale());
    }

    @Override
    public WideDecimalColumn take(int[] rows) {
        return new WideDecimalColumn(
                type,
                LongColumn.take(lows, rows),
                highs == null ? null : LongColumn.take(highs, rows),
                NullMasks.take(nulls, rows));
    }

    @Override
    public WideDecimalColumn slice(int from, int to) {
        return new WideDecimalColumn(
                type,
                Arrays.copyOfRange(lows, from, to),
                highs == null ? null : Arrays.copyOfRange(highs, from, to),
                NullMasks.slice(nulls, from, to));
    }

    @Override
    public int compare(int row, Column other, int otherRow) {
        if (isNull(row) || other.isNull(otherRow)) {
            return Boolean.compare(isNull(row), other.isNull(otherRow));
        }
        var right = (WideDecimalColumn) other;
        int order = Long.compare(high(row), right.high(otherRow));
        return order != 0 ? order : Long.compareUnsigned(lows[row], right.lows[otherRow]);
    }
}

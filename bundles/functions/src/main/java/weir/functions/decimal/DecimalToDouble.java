package weir.functions.decimal;

import java.math.MathContext;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;
import weir.functions.kernel.NullMaskOperations;

/** Turns exact numbers, and their quotients, into DOUBLEs. One division of two exact doubles rounds only once. */
public final class DecimalToDouble {
    /** A double holds every whole number of so many digits. */
    private static final int EXACT_DIGITS = 15;

    private static final double LARGEST_EXACT = 0x1p53;

    private final WideInteger dividend = new WideInteger();
    private final WideInteger divisor = new WideInteger();

    /** The nearest DOUBLE of each row. */
    public static Column of(Column numbers) {
        UnscaledValues values = UnscaledValues.of(numbers);
        var results = new double[numbers.size()];
        if (values.scale() <= Type.Decimal.LONG_PRECISION && values.bits(results.length, 0) <= 53) {
            double unit = (double) UnscaledValues.powerOfTen(values.scale());
            for (int row = 0; row < results.length; row++) {
                results[row] = (double) values.lows()[row] / unit;
            }
        } else {
            var converter = new DecimalToDouble();
            for (int row = 0; row < results.length; row++) {
                results[row] = numbers.isNull(row)
                        ? 0
                        : converter.quotient(values.high(row), values.lows()[row], values.scale(), 1);
            }
        }
        return new DoubleColumn(results, numbers.nulls());
    }

    /** @param nulls has the rows whose divisor is zero */
    static Column quotients(UnscaledValues left, UnscaledValues right, boolean @Nullable [] nulls, int size) {
        var results = new double[size];
        int zeros = left.scale() - right.scale();
        if (Math.max(left.bits(size, Math.max(0, -zeros)), right.bits(size, Math.max(0, zeros))) <= 53) {
            long leftFactor = UnscaledValues.powerOfTen(Math.max(0, -zeros));
            long rightFactor = UnscaledValues.powerOfTen(Math.max(0, zeros));
            for (int row = 0; row < size; row++) {
                results[row] =
                        (double) (left.lows()[row] * leftFactor) / (double) (right.lows()[row] * rightFactor) + 0.0;
            }
        } else {
            var converter = new DecimalToDouble();
            for (int row = 0; row < size; row++) {
                if (!NullMaskOperations.at(nulls, row)) {
                    left.read(row, converter.dividend);
                    right.read(row, converter.divisor);
                    results[row] = converter.divide(zeros);
                }
            }
        }
        return new DoubleColumn(results, nulls);
    }

    /** An unscaled value of at most 38 digits, divided by a count. */
    public double quotient(long high, long low, int scale, long count) {
        dividend.set(high, low);
        divisor.set(0, count);
        return divide(scale);
    }

    /** The dividend over the divisor with so many zeros appended. It does not depend on which way is taken. */
    private double divide(int zeros) {
        int left = zeros - dividend.dropZerosToFit(EXACT_DIGITS) + divisor.dropZerosToFit(EXACT_DIGITS);
        if (Math.abs(left) <= Type.Decimal.LONG_PRECISION && dividend.fitsLong() && divisor.fitsLong()) {
            double above = (double) dividend.low() * (double) UnscaledValues.powerOfTen(Math.max(0, -left));
            double below = (double) divisor.low() * (double) UnscaledValues.powerOfTen(Math.max(0, left));
            if (Math.abs(above) < LARGEST_EXACT && (Math.abs(below) < LARGEST_EXACT || divisor.fits(1))) {
                return above / below + 0.0;
            }
        }
        return WideDecimalColumn.toBigDecimal(dividend.high(), dividend.low(), left)
                .divide(WideDecimalColumn.toBigDecimal(divisor.high(), divisor.low(), 0), new MathContext(60))
                .doubleValue();
    }
}

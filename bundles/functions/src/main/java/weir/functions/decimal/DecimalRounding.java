package weir.functions.decimal;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.TypeCoercion;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.OverflowErrors;
import weir.functions.kernel.RowAtATimeFunction;

/** Brings numbers to the scale of an exact type, for casts and for ROUND and its like. */
public final class DecimalRounding {
    /** A DOUBLE that prints with at most so many places is taken apart without printing it. */
    private static final int USUAL_PLACES = 6;

    private DecimalRounding() {}

    /** The type of a DECIMAL that is rounded to a constant number of places. */
    public static Type.Decimal typeAt(Type.Decimal given, long places) {
        int whole = TypeCoercion.wholeDigits(given) + (places < given.scale() ? 1 : 0);
        int room = Math.max(Type.Decimal.MAX_PRECISION - whole, given.scale());
        int scale = (int) Math.max(0, Math.min(places, room));
        return Type.decimal(Math.max(1, Math.min(whole + scale, Type.Decimal.MAX_PRECISION)), scale);
    }

    /** Rounds the first operand, a DECIMAL or a BIGINT, to at most the places of the call's type, which is one too. */
    public static Column round(FunctionCallSite site, List<Column> operands, int size, long places, RoundingMode mode) {
        Type type = site.call().type();
        Column numbers = operands.get(0);
        UnscaledValues values = UnscaledValues.of(numbers);
        // Further up than this, every number rounds to 0 or overflows.
        int kept = (int) Math.max(-Type.Decimal.MAX_PRECISION, Math.min(places, values.scale()));
        RoundingMode used = places < kept && mode == RoundingMode.HALF_UP ? RoundingMode.DOWN : mode;
        int dropped = values.scale() - kept;
        int zeros = UnscaledValues.scaleOf(type) - kept;
        if (dropped <= Type.Decimal.LONG_PRECISION && values.bits(size, zeros) <= 61) {
            long[] results = onLongs(values.lows(), size, dropped, zeros, used);
            if (type instanceof Type.Decimal narrow && narrow.isHeldInLongs()) {
                long limit = UnscaledValues.powerOfTen(narrow.precision());
                for (int row = 0; row < size; row++) {
                    if (Math.abs(results[row]) >= limit && !numbers.isNull(row)) {
                        throw site.failure(OverflowErrors.of(type), operands, row);
                    }
                }
            }
            return UnscaledValues.column(type, results, numbers.nulls());
        }
        var results = new ColumnBuilder(type, size);
        var number = new WideInteger();
        for (int row = 0; row < size; row++) {
            if (numbers.isNull(row)) {
                results.addNull();
            } else if (!add(values.read(row, number).scaleDown(dropped, used).scaleUp(zeros), type, results)) {
                throw site.failure(OverflowErrors.of(type), operands, row);
            }
        }
        return results.build();
    }

    /** Casts DOUBLEs, each as the decimal that it prints as. */
    public static RowAtATimeFunction ofDoubles(Type.Decimal type) {
        var number = new WideInteger();
        double unit = (double) UnscaledValues.powerOfTen(USUAL_PLACES);
        return (row, results) -> {
            double real = row.getDouble(0);
            if (!Double.isFinite(real)) {
                throw row.failure("no DECIMAL holds this; pass over it with IS_FINITE, or use TRY_CAST");
            }
            long unscaled = Math.round(real * unit);
            if (Math.abs(real) >= 1e9 || (double) unscaled / unit != real) {
                add(BigDecimal.valueOf(real), type, row, results);
                return;
            }
            number.set(unscaled >> 63, unscaled)
                    .scaleDown(Math.max(0, USUAL_PLACES - type.scale()), RoundingMode.HALF_UP)
                    .scaleUp(Math.max(0, type.scale() - USUAL_PLACES));
            if (!add(number, type, results)) {
                throw row.failure(OverflowErrors.of(type));
            }
        };
    }

    /** Adds a number of any size and scale, rounded to the type's. */
    public static void add(BigDecimal number, Type.Decimal type, ArgumentCursor row, ColumnBuilder results) {
        // Checked first, since rescaling 1e999999999 would take all memory.
        long wholeDigits = number.signum() == 0 ? Long.MIN_VALUE : (long) number.precision() - number.scale();
        BigDecimal rounded = wholeDigits < -Type.Decimal.MAX_PRECISION
                ? BigDecimal.ZERO
                : wholeDigits > TypeCoercion.wholeDigits(type)
                        ? null
                        : number.setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded == null || rounded.precision() > type.precision()) {
            throw row.failure(OverflowErrors.of(type));
        }
        results.addValue(rounded);
    }

    /** False if it does not fit. */
    private static boolean add(WideInteger number, Type type, ColumnBuilder results) {
        boolean fits = type instanceof Type.Decimal decimal ? number.fits(decimal.precision()) : number.fitsLong();
        if (fits) {
            results.addDecimal(number.high(), number.low());
        }
        return fits;
    }

    private static long[] onLongs(long[] values, int size, int dropped, int zeros, RoundingMode mode) {
        var results = new long[size];
        long factor = UnscaledValues.powerOfTen(zeros);
        long divisor = UnscaledValues.powerOfTen(dropped);
        if (dropped == 0) {
            for (int row = 0; row < size; row++) {
                results[row] = values[row] * factor;
            }
            return results;
        }
        for (int row = 0; row < size; row++) {
            long cut = values[row] / divisor;
            long rest = Math.abs(values[row] - cut * divisor);
            boolean away = WideInteger.roundsAway(mode, values[row] < 0, rest != 0, 2 * rest >= divisor);
            results[row] = (cut + (away ? Long.signum(values[row]) : 0)) * factor;
        }
        return results;
    }
}

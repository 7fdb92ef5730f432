package weir.functions.decimal;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.INTERVAL;

import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;
import weir.api.function.Signature;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.OverflowErrors;

/** Arithmetic on DECIMALs and BIGINTs of any scales. A batch whose results fit longs is worked out in longs. */
public enum DecimalArithmetic {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER;

    /** Longs of so many bits can be added. */
    private static final int SAFE_BITS = 62;

    /** Whether the arguments are exact numbers, of which one is a DECIMAL. */
    public static boolean takes(List<Expression> given) {
        return given.stream().allMatch(TypeCoercion::isExact)
                && given.stream().anyMatch(argument -> argument.type() != BIGINT);
    }

    /** Those of negation and ABS, which keep the type of a DECIMAL or an INTERVAL. */
    public static List<Signature> signaturesOfSign(List<Expression> given) {
        return given.size() == 1 && (takes(given) || given.get(0).type() == INTERVAL)
                ? List.of(Signature.of(given.get(0).type(), given.get(0).type()))
                : List.of();
    }

    public Signature signature(Expression left, Expression right) {
        Type.Decimal one = TypeCoercion.asDecimal(left);
        Type.Decimal other = TypeCoercion.asDecimal(right);
        int first = TypeCoercion.wholeDigits(one);
        int second = TypeCoercion.wholeDigits(other);
        int scale = Math.max(one.scale(), other.scale());
        Type result = switch (this) {
            case ADD, SUBTRACT -> {
                // No place is given up for the digit that a carry may need.
                Type.Decimal both = TypeCoercion.decimalWith(Math.max(first, second), scale, scale);
                yield Type.decimal(Math.min(both.precision() + 1, Type.Decimal.MAX_PRECISION), both.scale());
            }
            case MULTIPLY -> TypeCoercion.decimalWith(first + second, one.scale() + other.scale(), scale);
            case DIVIDE -> DOUBLE;
            case REMAINDER -> TypeCoercion.decimalWith(Math.min(first, second), scale, scale);
        };
        return Signature.of(result, left.type(), right.type());
    }

    public Column apply(FunctionCallSite site, List<Column> operands, int size) {
        UnscaledValues left = UnscaledValues.of(operands.get(0));
        UnscaledValues right = UnscaledValues.of(operands.get(1));
        boolean[] nulls = NullMaskOperations.inAny(operands);
        if (this == DIVIDE || this == REMAINDER) {
            nulls = NullMaskOperations.union(nulls, zeros(right, size));
        }
        if (this == DIVIDE) {
            return DecimalToDouble.quotients(left, right, nulls, size);
        }
        var type = (Type.Decimal) site.call().type();
        int scale = this == MULTIPLY ? left.scale() + right.scale() : Math.max(left.scale(), right.scale());
        int leftZeros = this == MULTIPLY ? 0 : scale - left.scale();
        int rightZeros = this == MULTIPLY ? 0 : scale - right.scale();
        if ((type.isHeldInLongs()
                        && this != REMAINDER
                        && site.type(0).isHeldInLongs()
                        && site.type(1).isHeldInLongs())
                || (scale == type.scale() && fitLongs(left.bits(size, leftZeros), right.bits(size, rightZeros)))) {
            long[] results = onLongs(
                    left.lows(),
                    UnscaledValues.powerOfTen(leftZeros),
                    right.lows(),
                    UnscaledValues.powerOfTen(rightZeros),
                    size);
            return UnscaledValues.column(type, results, nulls);
        }
        var results = new ColumnBuilder(type, size);
        var one = new WideInteger();
        var other = new WideInteger();
        for (int row = 0; row < size; row++) {
            if (NullMaskOperations.at(nulls, row)) {
                results.addNull();
            } else if (this == REMAINDER) {
                results.addValue(left.exact(row).remainder(right.exact(row)));
            } else {
                left.read(row, one).scaleUp(leftZeros);
                right.read(row, other).scaleUp(rightZeros);
                WideInteger result =
                        this == MULTIPLY ? one.multiply(other) : one.add(this == ADD ? other : other.negate());
                if (!result.scaleDown(scale - type.scale(), RoundingMode.HALF_UP)
                        .fits(type.precision())) {
                    throw site.failure(OverflowErrors.of(type), operands, row);
                }
                results.addDecimal(result.high(), result.low());
            }
        }
        return results.build();
    }

    /** @param onlyNegative whether it is ABS */
    public static Column negate(Column numbers, int size, boolean onlyNegative) {
        UnscaledValues values = UnscaledValues.of(numbers);
        if (numbers instanceof LongColumn || values.bits(size, 0) <= SAFE_BITS) {
            var results = new long[size];
            for (int row = 0; row < size; row++) {
                results[row] = onlyNegative ? Math.abs(values.lows()[row]) : -values.lows()[row];
            }
            return UnscaledValues.column(numbers.type(), results, numbers.nulls());
        }
        var lows = new long[size];
        var highs = new long[size];
        for (int row = 0; row < size; row++) {
            long low = values.lows()[row];
            boolean stays = onlyNegative && values.high(row) >= 0;
            lows[row] = stays ? low : -low;
            highs[row] = stays ? values.high(row) : ~values.high(row) + (low == 0 ? 1 : 0);
        }
        return new WideDecimalColumn((Type.Decimal) numbers.type(), lows, highs, numbers.nulls());
    }

    /** For each row a number below, at or above 0, as the left value is less than, equal to or greater than the right. */
    public static long[] compare(Column leftColumn, Column rightColumn, int size) {
        UnscaledValues left = UnscaledValues.of(leftColumn);
        UnscaledValues right = UnscaledValues.of(rightColumn);
        int leftZeros = Math.max(0, right.scale() - left.scale());
        int rightZeros = Math.max(0, left.scale() - right.scale());
        if (SUBTRACT.fitLongs(left.bits(size, leftZeros), right.bits(size, rightZeros))) {
            return SUBTRACT.onLongs(
                    left.lows(),
                    UnscaledValues.powerOfTen(leftZeros),
                    right.lows(),
                    UnscaledValues.powerOfTen(rightZeros),
                    size);
        }
        var orders = new long[size];
        var one = new WideInteger();
        var other = new WideInteger();
        for (int row = 0; row < size; row++) {
            orders[row] = left.read(row, one)
                    .scaleUp(leftZeros)
                    .compareTo(right.read(row, other).scaleUp(rightZeros));
        }
        return orders;
    }

    private boolean fitLongs(int leftBits, int rightBits) {
        return (this == MULTIPLY ? leftBits + rightBits : Math.max(leftBits, rightBits)) <= SAFE_BITS;
    }

    private long[] onLongs(long[] left, long leftFactor, long[] right, long rightFactor, int size) {
        var results = new long[size];
        if (this == MULTIPLY) {
            for (int row = 0; row < size; row++) {
                results[row] = left[row] * right[row];
            }
        } else if (this == REMAINDER) {
            for (int row = 0; row < size; row++) {
                results[row] = right[row] == 0 ? 0 : (left[row] * leftFactor) % (right[row] * rightFactor);
            }
        } else {
            long signedFactor = this == ADD ? rightFactor : -rightFactor;
            for (int row = 0; row < size; row++) {
                results[row] = left[row] * leftFactor + right[row] * signedFactor;
            }
        }
        return results;
    }

    private static boolean @Nullable [] zeros(UnscaledValues divisors, int size) {
        boolean[] zeros = null;
        for (int row = 0; row < size; row++) {
            if (divisors.lows()[row] == 0 && divisors.high(row) == 0) {
                zeros = zeros == null ? new boolean[size] : zeros;
                zeros[row] = true;
            }
        }
        return zeros;
    }
}

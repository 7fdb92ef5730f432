package weir.functions.number;

import static weir.api.data.Type.BIGINT;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import weir.api.data.ColumnBuilder;
import weir.api.function.Signature;
import weir.functions.decimal.DecimalArithmetic;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.OverflowErrors;
import weir.functions.kernel.RowAtATimeFunction;
import weir.functions.kernel.StockScalarFunction;

/** Whole division and divisors, and the bits of BIGINTs in two's complement. */
public enum IntegerDivisionAndBitFunctions implements RowAtATimeFunction {
    DIV(2, "The quotient without its fraction, or NULL for a zero divisor."),
    GCD(2, "The greatest common divisor."),
    LCM(2, "The least common multiple."),
    FACTORIAL(1, "The product of the numbers from 1 to this one."),
    BITAND(2, "The bits that are set in both numbers."),
    BITOR(2, "The bits that are set in either number."),
    BITXOR(2, "The bits that are set in just one of the numbers."),
    BITNOT(1, "The bits that are not set in the number."),
    SHIFT_LEFT(2, "The bits moved up by so many places, modulo 64."),
    SHIFT_RIGHT(2, "The bits moved down by so many places, modulo 64, with the sign kept.");

    private final int parameters;
    private final String help;

    IntegerDivisionAndBitFunctions(int parameters, String help) {
        this.parameters = parameters;
        this.help = help;
    }

    public static List<StockScalarFunction> definitions() {
        var definitions = new ArrayList<StockScalarFunction>();
        for (IntegerDivisionAndBitFunctions function : values()) {
            definitions.add(StockScalarFunction.byRow(
                            function.name().toLowerCase(Locale.ROOT),
                            function.help,
                            List.of(new Signature(BIGINT, Collections.nCopies(function.parameters, BIGINT), false)),
                            function)
                    .orFor(given -> function == DIV && given.size() == 2 && DecimalArithmetic.takes(given)
                            ? List.of(Signature.of(
                                    BIGINT, given.get(0).type(), given.get(1).type()))
                            : List.of()));
        }
        return definitions;
    }

    @Override
    public void apply(ArgumentCursor row, ColumnBuilder results) {
        try {
            if (row.type(0) != BIGINT || (row.has(1) && row.type(1) != BIGINT)) {
                BigDecimal divisor = row.getExact(1);
                results.addValue(
                        divisor.signum() == 0
                                ? null
                                : row.getExact(0)
                                        .divide(divisor, 0, RoundingMode.DOWN)
                                        .longValueExact());
            } else if (this == DIV && row.getLong(1) == 0) {
                results.addNull();
            } else if (this == FACTORIAL && row.getLong(0) < 0) {
                throw row.failure("a negative number has no factorial; pass over it with CASE");
            } else {
                results.addLong(of(row.getLong(0), row.has(1) ? row.getLong(1) : 0));
            }
        } catch (ArithmeticException tooLarge) {
            throw row.failure(OverflowErrors.OF_BIGINT);
        }
    }

    private long of(long left, long right) {
        return switch (this) {
            case DIV -> right == -1 ? Math.negateExact(left) : left / right;
            case GCD -> Math.absExact(commonDivisor(left, right));
            case LCM ->
                left == 0 || right == 0
                        ? 0
                        : Math.absExact(Math.multiplyExact(left / commonDivisor(left, right), right));
            case FACTORIAL -> LongStream.rangeClosed(1, left).reduce(1, Math::multiplyExact);
            case BITAND -> left & right;
            case BITOR -> left | right;
            case BITXOR -> left ^ right;
            case BITNOT -> ~left;
            case SHIFT_LEFT -> left << right;
            case SHIFT_RIGHT -> left >> right;
        };
    }

    /** The greatest in size, with either sign. */
    private static long commonDivisor(long one, long other) {
        return other == 0 ? one : commonDivisor(other, one % other);
    }
}

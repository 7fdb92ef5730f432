package weir.functions.number;

import static weir.api.data.Type.BIGINT;

import java.util.List;
import java.util.function.LongBinaryOperator;
import weir.api.data.ColumnBuilder;
import weir.api.function.Signature;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.OverflowErrors;
import weir.functions.kernel.StockScalarFunction;

/** Whole division, and the bits of BIGINTs in two's complement. */
public final class IntegerDivisionAndBitFunctions {
    private static final List<Signature> BINARY = List.of(Signature.of(BIGINT, BIGINT, BIGINT));

    private IntegerDivisionAndBitFunctions() {}

    public static List<StockScalarFunction> definitions() {
        return List.of(
                StockScalarFunction.byRow(
                        "div",
                        "The quotient without its fraction, or NULL for a zero divisor.",
                        BINARY,
                        IntegerDivisionAndBitFunctions::divide),
                bitwise("bitand", "The bits that are set in both numbers.", (left, right) -> left & right),
                bitwise("bitor", "The bits that are set in either number.", (left, right) -> left | right),
                bitwise("bitxor", "The bits that are set in just one of the numbers.", (left, right) -> left ^ right));
    }

    private static StockScalarFunction bitwise(String name, String help, LongBinaryOperator operator) {
        return StockScalarFunction.byRow(
                name,
                help,
                BINARY,
                (row, results) -> results.addLong(operator.applyAsLong(row.getLong(0), row.getLong(1))));
    }

    private static void divide(ArgumentCursor row, ColumnBuilder results) {
        long dividend = row.getLong(0);
        long divisor = row.getLong(1);
        if (divisor == 0) {
            results.addNull();
        } else if (dividend == Long.MIN_VALUE && divisor == -1) {
            throw row.failure(OverflowErrors.OF_BIGINT);
        } else {
            results.addLong(dividend / divisor);
        }
    }
}

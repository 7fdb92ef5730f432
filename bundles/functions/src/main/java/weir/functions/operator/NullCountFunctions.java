package weir.functions.operator;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.STRING;

import java.util.List;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.StockScalarFunction;

/** NUM_NULLS and NUM_NONNULLS, whose arguments may each be of any type. */
public final class NullCountFunctions {
    private NullCountFunctions() {}

    public static List<StockScalarFunction> definitions() {
        return List.of(
                definition("num_nulls", "How many of the values are NULL.", true),
                definition("num_nonnulls", "How many of the values are not NULL.", false));
    }

    private static StockScalarFunction definition(String name, String help, boolean countsNulls) {
        return StockScalarFunction.of(
                        name,
                        help,
                        List.of(Signature.of(BIGINT, STRING).repeatingLast()),
                        site -> site.byColumn((operands, size) -> {
                            var counts = new long[size];
                            for (Column operand : operands) {
                                for (int row = 0; row < size; row++) {
                                    counts[row] += operand.isNull(row) == countsNulls ? 1 : 0;
                                }
                            }
                            return new LongColumn(BIGINT, counts, null);
                        }))
                .orFor(given -> given.isEmpty()
                        ? List.of()
                        : List.of(new Signature(
                                BIGINT, given.stream().map(Expression::type).toList(), false)));
    }
}

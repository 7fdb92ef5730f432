package weir.functions.operator;

import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Signature;
import weir.api.problem.RunException;
import weir.functions.kernel.StockScalarFunction;

/** What a subquery in the place of a value is bound to. */
public final class SingleValueFunction {
    private SingleValueFunction() {}

    public static StockScalarFunction definition() {
        return StockScalarFunction.of(
                "single_value",
                "The second argument, or an error if the first, a subquery's number of rows, is more than 1.",
                Signature.forEachType(type -> Signature.of(type, Type.BIGINT, type)),
                site -> site.byColumn((operands, size) -> {
                    var counts = (LongColumn) operands.get(0);
                    for (int row = 0; row < size; row++) {
                        if (counts.get(row) > 1 && !counts.isNull(row)) {
                            throw new RunException("a subquery that stands for one value has " + counts.get(row)
                                    + " rows; use an aggregate such as MAX, or ORDER BY with LIMIT 1");
                        }
                    }
                    return operands.get(1).size() == size
                            ? operands.get(1)
                            : operands.get(1).slice(0, size);
                }));
    }
}

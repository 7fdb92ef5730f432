package weir.functions.operator;

import static weir.api.data.Type.BOOLEAN;

import java.util.List;
import weir.api.data.BooleanColumn;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;

/** Three-valued logic. AND and OR go from left to right, and a row that is decided needs no further argument. */
public final class BooleanOperators {
    private BooleanOperators() {}

    public static List<StockScalarFunction> definitions() {
        List<Signature> many = List.of(Signature.of(BOOLEAN, BOOLEAN, BOOLEAN).repeatingLast());
        return List.of(
                StockScalarFunction.of("and", "Whether all the conditions hold.", many, site -> connect(site, false)),
                StockScalarFunction.of("or", "Whether any of the conditions holds.", many, site -> connect(site, true)),
                StockScalarFunction.of(
                        "not",
                        "The opposite of a condition.",
                        List.of(Signature.of(BOOLEAN, BOOLEAN)),
                        site -> rows -> {
                            var condition =
                                    (BooleanColumn) site.arguments().get(0).evaluate(rows);
                            return new BooleanColumn(not(condition.values()), condition.nulls());
                        }),
                StockScalarFunction.of(
                                "is_null",
                                "Whether a value is NULL.",
                                Signature.forEachType(type -> Signature.of(BOOLEAN, type)),
                                site -> rows -> {
                                    boolean[] nulls = site.arguments()
                                            .get(0)
                                            .evaluate(rows)
                                            .nulls();
                                    return new BooleanColumn(nulls == null ? new boolean[rows.size()] : nulls, null);
                                })
                        .orForCommonType(0, type -> Signature.of(BOOLEAN, type)));
    }

    static boolean[] not(boolean[] values) {
        var opposites = new boolean[values.length];
        for (int row = 0; row < values.length; row++) {
            opposites[row] = values[row] ^ true;
        }
        return opposites;
    }

    private static Evaluator connect(FunctionCallSite site, boolean decisive) {
        List<LazyArgument> later = LazyArgument.afterFirst(site);
        return rows -> {
            var combiner = new AndOrCombiner(decisive, rows.size());
            combiner.add((BooleanColumn) site.arguments().get(0).evaluate(rows));
            for (LazyArgument argument : later) {
                combiner.add((BooleanColumn) argument.evaluate(rows, combiner.decided(), false));
            }
            return combiner.column();
        };
    }
}

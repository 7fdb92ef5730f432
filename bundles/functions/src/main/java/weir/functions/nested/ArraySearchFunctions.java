package weir.functions.nested;

import static java.util.Objects.requireNonNull;
import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;

/** The functions that look for a value in an array or a map, and ANY and ALL of an array. */
public final class ArraySearchFunctions {
    /** For each comparison, the signs of {@link Column#compare} that make it true. */
    private static final Map<String, IntPredicate> COMPARISONS = Map.of(
            "=", order -> order == 0,
            "<>", order -> order != 0,
            "<", order -> order < 0,
            "<=", order -> order <= 0,
            ">", order -> order > 0,
            ">=", order -> order >= 0);

    private ArraySearchFunctions() {}

    public static List<StockScalarFunction> definitions() {
        NestedSignatures compared =
                NestedSignatures.ofElements(1, 0, array -> Signature.of(BOOLEAN, array.element(), array, STRING));
        return List.of(
                NestedSignatures.ofElements(0, 1, array -> Signature.of(BOOLEAN, array, array.element()))
                        .function("array_contains", ArraySearchFunctions::contains),
                NestedSignatures.ofMap(map -> Signature.of(BOOLEAN, map, map.key()))
                        .function("map_contains_key", ArraySearchFunctions::contains),
                NestedSignatures.ofElements(0, 1, array -> Signature.of(BIGINT, array, array.element()))
                        .function("array_position", ArraySearchFunctions::position),
                quantifier(compared, "any_element", true),
                quantifier(compared, "all_elements", false));
    }

    private static StockScalarFunction quantifier(NestedSignatures signatures, String name, boolean any) {
        return signatures
                .function(name, site -> quantified(site, any))
                .objecting(arguments -> ConstantArguments.textOf(arguments.get(2))
                                .filter(COMPARISONS::containsKey)
                                .isPresent()
                        ? Optional.empty()
                        : Optional.of("the last argument must be a comparison, such as '<='"));
    }

    private static Evaluator contains(FunctionCallSite site) {
        Function<Batch, CollectionArgument> argument = CollectionArgument.at(site, 0);
        return rows -> {
            CollectionArgument collections = argument.apply(rows);
            Column wanted = site.arguments().get(1).evaluate(rows);
            var found = new boolean[rows.size()];
            var nulls = new boolean[rows.size()];
            for (int row = 0; row < found.length; row++) {
                nulls[row] = collections.isNull(row) || wanted.isNull(row);
                found[row] = collections.find(row, wanted) >= 0;
            }
            return new BooleanColumn(found, nulls);
        };
    }

    private static Evaluator position(FunctionCallSite site) {
        Function<Batch, CollectionArgument> argument = CollectionArgument.at(site, 0);
        return rows -> {
            CollectionArgument arrays = argument.apply(rows);
            Column wanted = site.arguments().get(1).evaluate(rows);
            var positions = new long[rows.size()];
            var nulls = new boolean[rows.size()];
            for (int row = 0; row < positions.length; row++) {
                int found = arrays.find(row, wanted);
                positions[row] = found - arrays.start(row) + 1L;
                nulls[row] = found < 0;
            }
            return new LongColumn(BIGINT, positions, nulls);
        };
    }

    /** An OR, or an AND, of the comparisons with each element. */
    private static Evaluator quantified(FunctionCallSite site, boolean any) {
        IntPredicate holds = requireNonNull(COMPARISONS.get(site.text(2)));
        Function<Batch, CollectionArgument> argument = CollectionArgument.at(site, 1);
        return rows -> {
            Column subjects = site.arguments().get(0).evaluate(rows);
            CollectionArgument arrays = argument.apply(rows);
            Column elements = arrays.values();
            var results = new boolean[rows.size()];
            var nulls = new boolean[rows.size()];
            for (int row = 0; row < results.length; row++) {
                boolean unknown = arrays.isNull(row);
                boolean decided = false;
                for (int at = arrays.start(row), end = arrays.end(row); at < end && !decided; at++) {
                    if (subjects.isNull(row) || elements.isNull(at)) {
                        unknown = true;
                    } else {
                        decided = holds.test(subjects.compare(row, elements, at)) == any;
                    }
                }
                results[row] = decided == any;
                nulls[row] = unknown && !decided;
            }
            return new BooleanColumn(results, nulls);
        };
    }
}

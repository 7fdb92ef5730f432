package weir.functions.operator;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.StockScalarFunction;

/** The functions that give, for each row, one of their arguments. */
public final class ConditionalFunctions {
    private ConditionalFunctions() {}

    public static List<StockScalarFunction> definitions() {
        Function<Type, Signature> repeated = type -> Signature.of(type, type).repeatingLast();
        Function<Type, Signature> choice = type -> Signature.of(type, Type.BOOLEAN, type, type);
        Function<Type, Signature> pair = type -> Signature.of(type, type, type);
        List<Signature> many = Signature.forEachType(repeated);
        StockScalarFunction coalesce = StockScalarFunction.of(
                        "coalesce", "The first value that is not NULL.", many, ConditionalFunctions::coalesce)
                .orForCommonType(0, repeated);
        return List.of(
                StockScalarFunction.of(
                                "if",
                                "The second value where the condition is true, else the third.",
                                Signature.forEachType(choice),
                                ConditionalFunctions::branch)
                        .orForCommonType(1, choice),
                coalesce,
                coalesce.alias("ifnull"),
                StockScalarFunction.of(
                                "nullif",
                                "The first value, or NULL if it equals the second.",
                                Signature.forEachType(pair),
                                ConditionalFunctions::nullIf)
                        .orForCommonType(0, pair),
                StockScalarFunction.of(
                                "greatest",
                                "The greatest value that is not NULL.",
                                many,
                                site -> extreme(site, ComparisonOperators.GREATER))
                        .orForCommonType(0, repeated),
                StockScalarFunction.of(
                                "least",
                                "The least value that is not NULL.",
                                many,
                                site -> extreme(site, ComparisonOperators.LESS))
                        .orForCommonType(0, repeated));
    }

    private static Evaluator branch(FunctionCallSite site) {
        List<LazyArgument> branches = LazyArgument.afterFirst(site);
        return rows -> {
            boolean[] holds = truths((BooleanColumn) site.arguments().get(0).evaluate(rows));
            return select(
                    holds,
                    branches.get(0).evaluate(rows, holds, true),
                    branches.get(1).evaluate(rows, holds, false));
        };
    }

    private static Evaluator coalesce(FunctionCallSite site) {
        List<LazyArgument> fallbacks = LazyArgument.afterFirst(site);
        return rows -> {
            Column result = site.arguments().get(0).evaluate(rows);
            for (LazyArgument fallback : fallbacks) {
                boolean[] missing = result.nulls();
                if (missing == null) {
                    break;
                }
                result = select(missing, fallback.evaluate(rows, missing, true), result);
            }
            return result;
        };
    }

    private static Evaluator nullIf(FunctionCallSite site) {
        return site.byColumn((operands, size) -> {
            Column value = operands.get(0);
            var equal = new BooleanColumn(
                    ComparisonOperators.EQUAL.test(value, operands.get(1), size), NullMaskOperations.inAny(operands));
            return select(truths(equal), Column.repeat(value.type(), null, size), value);
        });
    }

    private static Evaluator extreme(FunctionCallSite site, ComparisonOperators beats) {
        return rows -> {
            List<Column> candidates = Evaluator.evaluateAll(site.arguments(), rows);
            Column best = candidates.get(0);
            for (Column candidate : candidates.subList(1, candidates.size())) {
                var wins = new BooleanColumn(beats.test(candidate, best, rows.size()), candidate.nulls());
                best = select(requireNonNull(NullMaskOperations.union(truths(wins), best.nulls())), candidate, best);
            }
            return best;
        };
    }

    private static boolean[] truths(BooleanColumn condition) {
        boolean[] nulls = condition.nulls();
        if (nulls == null) {
            return condition.values();
        }
        boolean[] truths = BooleanOperators.not(nulls);
        for (int row = 0; row < truths.length; row++) {
            truths[row] &= condition.get(row);
        }
        return truths;
    }

    /** The rows of {@code marked} where there is a mark, and those of {@code other} elsewhere. */
    private static Column select(boolean[] marks, Column marked, Column other) {
        if (marked.type().isNested() || marked.type() == Type.BYTES) {
            var values = new ColumnBuilder(marked.type(), marks.length);
            for (int row = 0; row < marks.length; row++) {
                values.add(marks[row] ? marked : other, row);
            }
            return values.build();
        }
        if (marked instanceof StringColumn first && other instanceof StringColumn second) {
            var values = new @Nullable String[marks.length];
            for (int row = 0; row < marks.length; row++) {
                values[row] = marks[row] ? first.get(row) : second.get(row);
            }
            return StringColumn.plain(values);
        }
        boolean[] nulls =
                marked.nulls() == null && other.nulls() == null ? null : select(marks, marked.nulls(), other.nulls());
        if (marked instanceof LongColumn first && other instanceof LongColumn second) {
            return new LongColumn(marked.type(), select(marks, first.values(), second.values()), nulls);
        }
        if (marked instanceof WideDecimalColumn first && other instanceof WideDecimalColumn second) {
            long[] highs = first.highs() == null && second.highs() == null ? null : new long[marks.length];
            for (int row = 0; highs != null && row < marks.length; row++) {
                highs[row] = marks[row] ? first.high(row) : second.high(row);
            }
            return new WideDecimalColumn(first.type(), select(marks, first.lows(), second.lows()), highs, nulls);
        }
        if (marked instanceof DoubleColumn first && other instanceof DoubleColumn second) {
            var values = new double[marks.length];
            for (int row = 0; row < marks.length; row++) {
                values[row] = marks[row] ? first.get(row) : second.get(row);
            }
            return new DoubleColumn(values, nulls);
        }
        return new BooleanColumn(
                select(marks, ((BooleanColumn) marked).values(), ((BooleanColumn) other).values()), nulls);
    }

    private static long[] select(boolean[] marks, long[] marked, long[] other) {
        var values = new long[marks.length];
        for (int row = 0; row < marks.length; row++) {
            long mask = marks[row] ? -1 : 0;
            values[row] = (marked[row] & mask) | (other[row] & ~mask);
        }
        return values;
    }

    private static boolean[] select(boolean[] marks, boolean @Nullable [] marked, boolean @Nullable [] other) {
        var values = new boolean[marks.length];
        for (int row = 0; row < marks.length; row++) {
            values[row] = NullMaskOperations.at(marks[row] ? marked : other, row);
        }
        return values;
    }
}

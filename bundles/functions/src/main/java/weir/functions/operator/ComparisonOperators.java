package weir.functions.operator;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.DOUBLE;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.functions.decimal.DecimalArithmetic;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.OrderPreservingLongs;
import weir.functions.kernel.StockScalarFunction;

/** The comparisons, in the order of {@link Column#compare}. Half of them are the others negated, and share their loops. */
public enum ComparisonOperators {
    EQUAL("=", "equals", false),
    UNEQUAL("<>", "differs from", true),
    LESS("<", "is less than", false),
    AT_LEAST(">=", "is at least", true),
    AT_MOST("<=", "is at most", false),
    GREATER(">", "is greater than", true);

    private final String symbol;
    private final String verb;
    private final boolean negated;

    ComparisonOperators(String symbol, String verb, boolean negated) {
        this.symbol = symbol;
        this.verb = verb;
        this.negated = negated;
    }

    public static List<StockScalarFunction> definitions() {
        var signatures = new ArrayList<>(Signature.forEachType(type -> Signature.of(BOOLEAN, type, type)));
        signatures.add(Signature.of(BOOLEAN, BIGINT, DOUBLE));
        signatures.add(Signature.of(BOOLEAN, DOUBLE, BIGINT));
        var definitions = new ArrayList<StockScalarFunction>();
        for (ComparisonOperators comparison : values()) {
            String help = "Whether the first value " + comparison.verb + " the second.";
            definitions.add(
                    StockScalarFunction.of(comparison.symbol, help, List.copyOf(signatures), comparison::compile)
                            .orFor(given -> signaturesFor(given, comparison == EQUAL)));
        }
        definitions.add(StockScalarFunction.of(
                        "is_distinct",
                        "Whether two values differ, where NULL is a value like any other.",
                        List.copyOf(signatures),
                        site -> site.byColumn(ComparisonOperators::distinct))
                .orFor(given -> signaturesFor(given, true)));
        definitions.add(StockScalarFunction.of(
                        "not_distinct",
                        "Whether two values are the same, where NULL is a value like any other.",
                        List.copyOf(signatures),
                        site -> site.byColumn((operands, size) -> new BooleanColumn(
                                BooleanOperators.not(((BooleanColumn) distinct(operands, size)).values()), null)))
                .orFor(given -> signaturesFor(given, true)));
        return definitions;
    }

    /**
     * Exact numbers are compared as they are, so that no digit is lost and no cast can fail. But a constant takes the other
     * side's type if it fits, and the keys of a join, which must be of one type, take a common one if that holds both.
     */
    private static List<Signature> signaturesFor(List<Expression> given, boolean mayBeKeys) {
        List<Signature> common = Signature.forCommonType(given, type -> Signature.of(BOOLEAN, type, type));
        if (given.size() != 2 || !DecimalArithmetic.takes(given)) {
            return common;
        }
        for (int side = 0; side < 2; side++) {
            if (given.get(side) instanceof Expression.Literal constant
                    && given.get(1 - side).type() instanceof Type.Decimal type
                    && TypeCoercion.holds(type, constant)) {
                return List.of(Signature.of(BOOLEAN, type, type));
            }
        }
        Type both = common.get(0).parameters().get(0);
        return mayBeKeys
                        && given.stream()
                                .allMatch(key ->
                                        !(key instanceof Expression.Literal) && TypeCoercion.widens(key.type(), both))
                ? common
                : List.of(
                        Signature.of(BOOLEAN, given.get(0).type(), given.get(1).type()));
    }

    private Evaluator compile(FunctionCallSite site) {
        for (int side = 0; side < 2; side++) {
            if (site.type(side) == DOUBLE
                    && site.constant(1 - side).orElse(null) instanceof Number bound
                    && isOrdinary(bound)) {
                ComparisonOperators comparison = side == 0 ? this : mirrored();
                Evaluator operand = site.arguments().get(side);
                return rows -> {
                    var numbers = (DoubleColumn) operand.evaluate(rows);
                    return new BooleanColumn(comparison.test(numbers.values(), bound.doubleValue()), numbers.nulls());
                };
            }
        }
        return site.byColumn((operands, size) ->
                new BooleanColumn(test(operands.get(0), operands.get(1), size), NullMaskOperations.inAny(operands)));
    }

    /** Whether a number is exactly a double other than NaN. */
    private static boolean isOrdinary(Number number) {
        return number instanceof Long whole
                ? compare(whole, whole.doubleValue()) == 0
                : !Double.isNaN(number.doubleValue());
    }

    private ComparisonOperators mirrored() {
        return switch (this) {
            case EQUAL, UNEQUAL -> this;
            case LESS -> GREATER;
            case GREATER -> LESS;
            case AT_MOST -> AT_LEAST;
            case AT_LEAST -> AT_MOST;
        };
    }

    /** The verdict for each row, which means nothing where either side is NULL. */
    boolean[] test(Column left, Column right, int size) {
        if ((left.type() instanceof Type.Decimal || right.type() instanceof Type.Decimal)
                && (left.type() != right.type() || left instanceof WideDecimalColumn)) {
            return test(DecimalArithmetic.compare(left, right, size), new long[size], size);
        }
        if (left instanceof LongColumn first && right instanceof LongColumn second) {
            return test(first.values(), second.values(), size);
        }
        var verdicts = new boolean[size];
        if (left instanceof DoubleColumn first && right instanceof DoubleColumn second) {
            return test(ranks(first, size), ranks(second, size), size);
        } else if (left instanceof LongColumn first && right instanceof DoubleColumn second) {
            for (int row = 0; row < size; row++) {
                verdicts[row] = holds(compare(first.get(row), second.get(row)));
            }
        } else if (left.type() != right.type()) {
            return mirrored().test(right, left, size);
        } else if (left instanceof StringColumn first && (this == EQUAL || this == UNEQUAL)) {
            for (int row = 0; row < size; row++) {
                verdicts[row] = Objects.equals(first.get(row), ((StringColumn) right).get(row)) != negated;
            }
        } else {
            for (int row = 0; row < size; row++) {
                verdicts[row] = holds(left.compare(row, right, row));
            }
        }
        return verdicts;
    }

    private boolean[] test(long[] left, long[] right, int size) {
        var verdicts = new boolean[size];
        switch (this) {
            case EQUAL, UNEQUAL -> {
                for (int row = 0; row < size; row++) {
                    verdicts[row] = (left[row] == right[row]) ^ negated;
                }
            }
            case LESS, AT_LEAST -> {
                for (int row = 0; row < size; row++) {
                    verdicts[row] = (left[row] < right[row]) ^ negated;
                }
            }
            case AT_MOST, GREATER -> {
                for (int row = 0; row < size; row++) {
                    verdicts[row] = (left[row] <= right[row]) ^ negated;
                }
            }
        }
        return verdicts;
    }

    /** A NaN fails each of these three tests, which makes it greater than the bound. */
    private boolean[] test(double[] numbers, double bound) {
        var verdicts = new boolean[numbers.length];
        switch (this) {
            case EQUAL, UNEQUAL -> {
                for (int row = 0; row < numbers.length; row++) {
                    verdicts[row] = (numbers[row] == bound) ^ negated;
                }
            }
            case LESS, AT_LEAST -> {
                for (int row = 0; row < numbers.length; row++) {
                    verdicts[row] = (numbers[row] < bound) ^ negated;
                }
            }
            case AT_MOST, GREATER -> {
                for (int row = 0; row < numbers.length; row++) {
                    verdicts[row] = (numbers[row] <= bound) ^ negated;
                }
            }
        }
        return verdicts;
    }

    private boolean holds(int order) {
        return negated
                != switch (this) {
                    case EQUAL, UNEQUAL -> order == 0;
                    case LESS, AT_LEAST -> order < 0;
                    case AT_MOST, GREATER -> order <= 0;
                };
    }

    private static long[] ranks(DoubleColumn numbers, int size) {
        var ranks = new long[size];
        for (int row = 0; row < size; row++) {
            ranks[row] = OrderPreservingLongs.of(numbers.get(row));
        }
        return ranks;
    }

    /** Orders the two exactly, although a double has too few digits for every long. */
    private static int compare(long whole, double real) {
        if ((double) whole != real) {
            return Double.compare((double) whole, real);
        }
        return real == 0x1p63 ? -1 : Long.compare(whole, (long) real);
    }

    private static Column distinct(List<Column> operands, int size) {
        boolean[] differs = UNEQUAL.test(operands.get(0), operands.get(1), size);
        boolean[] left = operands.get(0).nulls();
        boolean[] right = operands.get(1).nulls();
        for (int row = 0; row < size; row++) {
            if (NullMaskOperations.at(left, row) || NullMaskOperations.at(right, row)) {
                differs[row] = NullMaskOperations.at(left, row) != NullMaskOperations.at(right, row);
            }
        }
        return new BooleanColumn(differs, null);
    }
}

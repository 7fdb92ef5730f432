package weir.functions.operator;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.INTERVAL;
import static weir.api.data.Type.TIMESTAMP;

import java.util.ArrayList;
import java.util.List;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.time.EventTime;
import weir.functions.decimal.DecimalArithmetic;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.OverflowErrors;
import weir.functions.kernel.StockScalarFunction;
import weir.functions.time.IntervalFunctions;

/**
 * The arithmetic operators. Each loop runs over all rows, NULL or not, and has no branch, so that it can be vectorised.
 * Overflow is looked for afterwards.
 */
public enum ArithmeticOperators {
    ADD("+", "The sum of two numbers."),
    SUBTRACT("-", "The difference of two numbers."),
    MULTIPLY("*", "The product of two numbers."),
    DIVIDE("/", "The quotient as a DOUBLE, or NULL for a zero divisor."),
    REMAINDER("%", "The remainder, with the sign of the dividend, or NULL for a zero divisor.");

    private final String symbol;
    private final String help;

    ArithmeticOperators(String symbol, String help) {
        this.symbol = symbol;
        this.help = help;
    }

    public static List<StockScalarFunction> definitions() {
        var definitions = new ArrayList<StockScalarFunction>();
        for (ArithmeticOperators operator : values()) {
            definitions.add(operator.definition());
        }
        definitions.add(REMAINDER.definition().alias("mod"));
        definitions.add(StockScalarFunction.of(
                        "negate",
                        "The number with the opposite sign.",
                        List.of(Signature.of(BIGINT, BIGINT), Signature.of(DOUBLE, DOUBLE)),
                        site -> site.byColumn((operands, size) -> negate(site, operands, size)))
                .orFor(DecimalArithmetic::signaturesOfSign));
        return definitions;
    }

    private StockScalarFunction definition() {
        Signature real = Signature.of(DOUBLE, DOUBLE, DOUBLE);
        return StockScalarFunction.of(
                        symbol,
                        help,
                        this == DIVIDE ? List.of(real) : List.of(Signature.of(BIGINT, BIGINT, BIGINT), real),
                        this::compile)
                .orFor(given -> given.size() == 2 && DecimalArithmetic.takes(given)
                        ? List.of(DecimalArithmetic.valueOf(name()).signature(given.get(0), given.get(1)))
                        : IntervalFunctions.signatures(symbol, given));
    }

    private Evaluator compile(FunctionCallSite site) {
        if (DecimalArithmetic.takes(site.call().arguments())) {
            DecimalArithmetic exact = DecimalArithmetic.valueOf(name());
            return site.byColumn((operands, size) -> exact.apply(site, operands, size));
        }
        if ((this == MULTIPLY || this == DIVIDE) && (site.type(0) == INTERVAL || site.type(1) == INTERVAL)) {
            return site.byRow(this == MULTIPLY ? IntervalFunctions::multiply : IntervalFunctions::divide);
        }
        return site.byColumn((operands, size) ->
                site.call().type() == DOUBLE ? onDoubles(site, operands, size) : onLongs(site, operands, size));
    }

    private Column onLongs(FunctionCallSite site, List<Column> operands, int size) {
        Type type = site.call().type();
        long[] left = ((LongColumn) operands.get(0)).values();
        long[] right = ((LongColumn) operands.get(1)).values();
        var results = new long[size];
        boolean[] nulls = NullMaskOperations.inAny(operands);
        if (this == REMAINDER) {
            var byZero = new boolean[size];
            for (int row = 0; row < size; row++) {
                byZero[row] = right[row] == 0;
                results[row] = byZero[row] ? 0 : left[row] % right[row];
            }
            return new LongColumn(type, results, NullMaskOperations.union(nulls, byZero));
        }
        if (overflows(left, right, results, 0, size)) {
            for (int row = 0; row < size; row++) {
                if (!NullMaskOperations.at(nulls, row) && overflows(left, right, results, row, row + 1)) {
                    throw site.failure(OverflowErrors.of(site.call().type()), operands, row);
                }
            }
        }
        for (int row = 0; type == TIMESTAMP && row < size; row++) {
            if ((results[row] < -EventTime.LIMIT || results[row] > EventTime.LIMIT)
                    && !NullMaskOperations.at(nulls, row)) {
                throw site.failure(OverflowErrors.of(type), operands, row);
            }
        }
        return new LongColumn(type, results, nulls);
    }

    /** Fills in the results of the rows {@code [from, to)}, and tells whether any of them wrapped around. */
    private boolean overflows(long[] left, long[] right, long[] results, int from, int to) {
        long wrapped = 0;
        if (this == ADD) {
            for (int row = from; row < to; row++) {
                long sum = left[row] + right[row];
                wrapped |= (left[row] ^ sum) & (right[row] ^ sum);
                results[row] = sum;
            }
        } else if (this == SUBTRACT) {
            for (int row = from; row < to; row++) {
                long difference = left[row] - right[row];
                wrapped |= (left[row] ^ right[row]) & (left[row] ^ difference);
                results[row] = difference;
            }
        } else {
            for (int row = from; row < to; row++) {
                long product = left[row] * right[row];
                long lost = Math.multiplyHigh(left[row], right[row]) ^ (product >> 63);
                wrapped |= lost | -lost;
                results[row] = product;
            }
        }
        return wrapped < 0;
    }

    private Column onDoubles(FunctionCallSite site, List<Column> operands, int size) {
        double[] left = ((DoubleColumn) operands.get(0)).values();
        double[] right = ((DoubleColumn) operands.get(1)).values();
        double[] results = compute(left, right, size);
        boolean[] nulls = NullMaskOperations.inAny(operands);
        boolean[] byZero = null;
        for (int row = 0; row < size; row++) {
            if (Double.isFinite(results[row]) || NullMaskOperations.at(nulls, row)) {
                continue;
            }
            if (right[row] == 0 && (this == DIVIDE || this == REMAINDER)) {
                byZero = byZero == null ? new boolean[size] : byZero;
                byZero[row] = true;
            } else if (Double.isFinite(left[row]) && Double.isFinite(right[row])) {
                throw site.failure(OverflowErrors.OF_DOUBLE, operands, row);
            }
        }
        return new DoubleColumn(results, NullMaskOperations.union(nulls, byZero));
    }

    private double[] compute(double[] left, double[] right, int size) {
        var results = new double[size];
        switch (this) {
            case ADD -> {
                for (int row = 0; row < size; row++) {
                    results[row] = left[row] + right[row];
                }
            }
            case SUBTRACT -> {
                for (int row = 0; row < size; row++) {
                    results[row] = left[row] - right[row];
                }
            }
            case MULTIPLY -> {
                for (int row = 0; row < size; row++) {
                    results[row] = left[row] * right[row];
                }
            }
            case DIVIDE -> {
                for (int row = 0; row < size; row++) {
                    results[row] = left[row] / right[row];
                }
            }
            case REMAINDER -> {
                for (int row = 0; row < size; row++) {
                    results[row] = left[row] % right[row];
                }
            }
        }
        return results;
    }

    private static Column negate(FunctionCallSite site, List<Column> operands, int size) {
        if (operands.get(0) instanceof DoubleColumn numbers) {
            var results = new double[size];
            for (int row = 0; row < size; row++) {
                results[row] = -numbers.get(row);
            }
            return new DoubleColumn(results, numbers.nulls());
        }
        if (site.type(0) instanceof Type.Decimal) {
            return DecimalArithmetic.negate(operands.get(0), size, false);
        }
        var numbers = (LongColumn) operands.get(0);
        var results = new long[size];
        for (int row = 0; row < size; row++) {
            results[row] = -numbers.get(row);
            if (results[row] == Long.MIN_VALUE && !numbers.isNull(row)) {
                throw site.failure(OverflowErrors.of(site.call().type()), operands, row);
            }
        }
        return new LongColumn(numbers.type(), results, numbers.nulls());
    }
}

package weir.functions.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.InvertibleAccumulator;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.functions.decimal.DecimalToDouble;
import weir.functions.decimal.UnscaledValues;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.OverflowErrors;

/** SUM and AVG of DECIMALs. The sum has 192 bits, so only its final value must fit. */
final class DecimalSumAccumulator extends FixedWidthAccumulator implements InvertibleFixedWidthAccumulator.Subtracting {
    private static final int COUNT = 0;

    /** The three parts of the sum are each signed, so that a value which fits a long seldom touches more than the first. */
    private static final int LOW = 1;

    private static final int MIDDLE = 2;
    private static final int HIGH = 3;
    private static final int WIDTH = 4;

    /** A middle part of a smaller size cannot make 39 digits. */
    private static final long SAFE_MIDDLE = 1L << 62;

    private final Expression.Call call;
    private final boolean averages;
    private final int scale;
    private final DecimalToDouble means = new DecimalToDouble();

    DecimalSumAccumulator(Expression.Call call, boolean averages) {
        super(call.type(), new long[WIDTH]);
        this.call = call;
        this.averages = averages;
        scale = UnscaledValues.scaleOf(call.arguments().get(0).type());
    }

    @Override
    public Optional<InvertibleAccumulator> invertible() {
        return Optional.of(new InvertibleFixedWidthAccumulator<>(() -> new DecimalSumAccumulator(call, averages)));
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        long[] state = words;
        UnscaledValues values = UnscaledValues.of(arguments.column(0));
        long[] lows = values.lows();
        long[] highs = values.highs();
        boolean[] nulls = arguments.column(0).nulls();
        for (int row = 0; row < groups.length; row++) {
            if (!NullMaskOperations.at(nulls, row)) {
                int at = groups[row] * WIDTH;
                state[at + COUNT]++;
                addLow(state, at, lows[row]);
                if (highs != null) {
                    addMiddle(state, at, highs[row] - (lows[row] >> 63));
                }
            }
        }
    }

    @Override
    public void change(int[] groups, Batch arguments, boolean @Nullable [] nulls, int from, int to) {
        UnscaledValues values = UnscaledValues.of(arguments.column(0));
        for (int row = from; row < to; row++) {
            if (!NullMaskOperations.at(nulls, row)) {
                int at = groups[row] * WIDTH;
                long sign = arguments.isRetraction(row) ? -1 : 1;
                long low = values.lows()[row];
                words[at + COUNT] += sign;
                addLow(words, at, sign * low);
                // The least long is its own negation, which is one middle unit too little.
                long lacking = sign < 0 && low == Long.MIN_VALUE ? 1 : 0;
                addMiddle(words, at, sign * (values.high(row) - (low >> 63)) + lacking);
            }
        }
    }

    @Override
    void mergeAt(int at, long[] source, int from) {
        long low = source[from + LOW];
        long middle = source[from + MIDDLE];
        words[at + COUNT] += source[from + COUNT];
        words[at + HIGH] += source[from + HIGH];
        addMiddle(words, at, middle);
        addLow(words, at, low);
    }

    @Override
    void addResult(int at, ColumnBuilder results) {
        long count = words[at + COUNT];
        long low = words[at + LOW];
        long middle = words[at + MIDDLE];
        if (count == 0) {
            results.addNull();
        } else if (words[at + HIGH] != 0 || middle >= SAFE_MIDDLE || middle <= -SAFE_MIDDLE) {
            addHugeResult(at, results);
        } else if (averages) {
            results.addDouble(means.quotient(middle + (low >> 63), low, scale, count));
        } else {
            results.addDecimal(middle + (low >> 63), low);
        }
    }

    private void addHugeResult(int at, ColumnBuilder results) {
        BigInteger unscaled = BigInteger.ZERO;
        for (int part = HIGH; part >= LOW; part--) {
            unscaled = unscaled.shiftLeft(Long.SIZE).add(BigInteger.valueOf(words[at + part]));
        }
        var sum = new BigDecimal(unscaled, scale);
        if (averages) {
            results.addDouble(sum.divide(BigDecimal.valueOf(words[at + COUNT]), MathContext.DECIMAL128)
                    .doubleValue());
        } else if (sum.precision() <= Type.Decimal.MAX_PRECISION) {
            results.addValue(sum);
        } else {
            throw new RunException("cannot compute " + call + ", which is " + sum.toPlainString() + ": "
                    + OverflowErrors.of(call.type()));
        }
    }

    private static void addLow(long[] state, int at, long value) {
        if (wraps(state, at + LOW, value)) {
            addMiddle(state, at, Long.signum(value));
        }
    }

    private static void addMiddle(long[] state, int at, long value) {
        if (wraps(state, at + MIDDLE, value)) {
            state[at + HIGH] += Long.signum(value);
        }
    }

    /** Adds a value to one word, and tells whether that wrapped around. */
    private static boolean wraps(long[] state, int word, long value) {
        long before = state[word];
        long sum = before + value;
        state[word] = sum;
        return ((before ^ sum) & (value ^ sum)) < 0;
    }
}

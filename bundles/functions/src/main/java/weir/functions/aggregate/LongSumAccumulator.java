package weir.functions.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.ColumnBuilder;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.InvertibleAccumulator;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.OverflowErrors;

/** SUM and AVG of BIGINTs and INTERVALs. The sum may wrap around on the way, since the laps are counted: only its final value must fit. */
final class LongSumAccumulator extends FixedWidthAccumulator implements InvertibleFixedWidthAccumulator.Subtracting {
    private static final int COUNT = 0;
    private static final int SUM = 1;
    private static final int LAPS = 2;
    private static final int WIDTH = 3;
    private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

    private final Expression.Call call;
    private final boolean averages;

    LongSumAccumulator(Expression.Call call, boolean averages) {
        super(call.type(), new long[WIDTH]);
        this.call = call;
        this.averages = averages;
    }

    @Override
    public Optional<InvertibleAccumulator> invertible() {
        return Optional.of(new InvertibleFixedWidthAccumulator<>(() -> new LongSumAccumulator(call, averages)));
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        long[] state = words;
        long[] values = ((LongColumn) arguments.column(0)).values();
        boolean[] nulls = arguments.column(0).nulls();
        for (int row = 0; row < groups.length; row++) {
            if (!NullMaskOperations.at(nulls, row)) {
                int at = groups[row] * WIDTH;
                state[at + COUNT]++;
                addTo(state, at, values[row]);
            }
        }
    }

    @Override
    public void change(int[] groups, Batch arguments, boolean @Nullable [] nulls, int from, int to) {
        long[] values = ((LongColumn) arguments.column(0)).values();
        for (int row = from; row < to; row++) {
            if (!NullMaskOperations.at(nulls, row)) {
                int at = groups[row] * WIDTH;
                boolean leaves = arguments.isRetraction(row);
                words[at + COUNT] += leaves ? -1 : 1;
                addTo(words, at, leaves ? -values[row] : values[row]);
                // The least value is its own negation, which is a lap too little.
                words[at + LAPS] += leaves && values[row] == Long.MIN_VALUE ? 1 : 0;
            }
        }
    }

    private static void addTo(long[] state, int at, long value) {
        long before = state[at + SUM];
        long sum = before + value;
        state[at + SUM] = sum;
        if (((before ^ sum) & (value ^ sum)) < 0) {
            state[at + LAPS] += Long.signum(value);
        }
    }

    @Override
    void mergeAt(int at, long[] source, int from) {
        words[at + COUNT] += source[from + COUNT];
        words[at + LAPS] += source[from + LAPS];
        addTo(words, at, source[from + SUM]);
    }

    @Override
    void addResult(int at, ColumnBuilder results) {
        if (words[at + COUNT] == 0) {
            results.addNull();
        } else if (averages && call.type() == Type.INTERVAL) {
            results.addLong((long) Math.rint(mean(at)));
        } else if (averages) {
            results.addDouble(mean(at));
        } else if (words[at + LAPS] == 0) {
            results.addLong(words[at + SUM]);
        } else {
            throw new RunException(
                    "cannot compute " + call + ", which is " + exactSum(at) + ": " + OverflowErrors.of(call.type()));
        }
    }

    private double mean(int at) {
        long sum = words[at + SUM];
        if (words[at + LAPS] == 0 && sum >= -LARGEST_EXACT_DOUBLE && sum <= LARGEST_EXACT_DOUBLE) {
            return (double) sum / (double) words[at + COUNT];
        }
        return new BigDecimal(exactSum(at))
                .divide(BigDecimal.valueOf(words[at + COUNT]), MathContext.DECIMAL128)
                .doubleValue();
    }

    private BigInteger exactSum(int at) {
        return BigInteger.valueOf(words[at + LAPS]).shiftLeft(Long.SIZE).add(BigInteger.valueOf(words[at + SUM]));
    }
}

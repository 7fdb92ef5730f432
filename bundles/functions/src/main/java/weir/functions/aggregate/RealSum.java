package weir.functions.aggregate;

import weir.api.data.Batch;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.functions.kernel.Nulls;
import weir.functions.kernel.Overflow;

/**
 * SUM and AVG of DOUBLEs. Each sum is followed by what its additions have rounded away, which is exact (Knuth's TwoSum).
 *
 * <p>Huge values, infinities and NaN go to a second sum, scaled down. Neither sum can overflow on the way, so the order of
 * rows and merges does not decide whether there is a result.
 */
final class RealSum extends PackedAccumulator {
    private static final int COUNT = 0;
    private static final int ORDINARY = 1;
    private static final int HUGE = 3;
    private static final int WIDTH = 5;
    private static final double SMALLEST_HUGE = 0x1p900;
    private static final double SCALE = 0x1p-128;

    private final Expression.Call call;
    private final boolean averages;

    RealSum(Expression.Call call, boolean averages) {
        super(Type.DOUBLE, new long[WIDTH]);
        this.call = call;
        this.averages = averages;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        long[] state = words;
        double[] values = ((DoubleColumn) arguments.column(0)).values();
        boolean[] nulls = arguments.column(0).nulls();
        for (int row = 0; row < groups.length; row++) {
            if (!Nulls.at(nulls, row)) {
                int at = groups[row] * WIDTH;
                state[at + COUNT]++;
                if (Math.abs(values[row]) < SMALLEST_HUGE) {
                    addTo(state, at + ORDINARY, values[row]);
                } else {
                    addTo(state, at + HUGE, values[row] * SCALE);
                }
            }
        }
    }

    private static void addTo(long[] state, int index, double value) {
        double before = real(state, index);
        double sum = before + value;
        double added = sum - before;
        setReal(state, index, sum);
        setReal(state, index + 1, real(state, index + 1) + ((before - (sum - added)) + (value - added)));
    }

    @Override
    void mergeAt(int at, long[] source, int from) {
        words[at + COUNT] += source[from + COUNT];
        for (int sum = ORDINARY; sum < WIDTH; sum += 2) {
            setReal(words, at + sum + 1, real(words, at + sum + 1) + real(source, from + sum + 1));
            addTo(words, at + sum, real(source, from + sum));
        }
    }

    @Override
    void addResult(int at, ColumnBuilder results) {
        if (words[at + COUNT] == 0) {
            results.addNull();
        } else {
            results.addDouble(sumOver(at, averages ? (double) words[at + COUNT] : 1));
        }
    }

    private double sumOver(int at, double divisor) {
        if (!Double.isFinite(real(words, at + HUGE))) {
            return real(words, at + HUGE);
        }
        double ordinary = real(words, at + ORDINARY) + real(words, at + ORDINARY + 1);
        double huge = real(words, at + HUGE) + real(words, at + HUGE + 1);
        double result = huge == 0 ? ordinary / divisor : (huge + ordinary * SCALE) / divisor / SCALE;
        if (Double.isInfinite(result)) {
            throw new RunException("cannot compute " + call + ": " + Overflow.OF_DOUBLE);
        }
        return result;
    }
}

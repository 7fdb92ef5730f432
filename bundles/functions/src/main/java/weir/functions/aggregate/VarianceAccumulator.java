package weir.functions.aggregate;

import weir.api.data.Batch;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.functions.kernel.OverflowErrors;

/**
 * Variance and standard deviation, by Welford's updates and Chan's merges. The mean is kept as a distance from the group's
 * first value, so that a small spread of large values loses no digits. That origin is NaN once a value was not finite.
 */
final class VarianceAccumulator extends FixedWidthAccumulator {
    static final int COUNT = 0;
    private static final int ORIGIN = 1;
    private static final int MEAN = 2;
    static final int SQUARES = 3;
    static final int WIDTH = 4;

    enum VarianceStatistic {
        SAMPLE_VARIANCE(true, false),
        SAMPLE_DEVIATION(true, true),
        POPULATION_VARIANCE(false, false),
        POPULATION_DEVIATION(false, true);

        private final boolean ofSample;
        private final boolean isRoot;

        VarianceStatistic(boolean ofSample, boolean isRoot) {
            this.ofSample = ofSample;
            this.isRoot = isRoot;
        }

        String help() {
            return "The " + (isRoot ? "standard deviation" : "variance") + " of a "
                    + (ofSample ? "sample." : "population.");
        }
    }

    private final Expression.Call call;
    private final VarianceStatistic statistic;

    VarianceAccumulator(Expression.Call call, VarianceStatistic statistic) {
        super(Type.DOUBLE, new long[WIDTH]);
        this.call = call;
        this.statistic = statistic;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        var values = (DoubleColumn) arguments.column(0);
        for (int row = 0; row < groups.length; row++) {
            if (!values.isNull(row)) {
                combine(words, groups[row] * WIDTH, 1, values.get(row), 0, 0);
            }
        }
    }

    @Override
    void mergeAt(int at, long[] source, int from) {
        if (source[from + COUNT] > 0) {
            combine(words, at, source, from);
        }
    }

    static double combine(long[] words, int at, long[] source, int from) {
        return combine(
                words,
                at,
                source[from + COUNT],
                real(source, from + ORIGIN),
                real(source, from + MEAN),
                real(source, from + SQUARES));
    }

    /** Adds at least one value to the state at an index, and gives how far their mean lies from the one before. */
    static double combine(long[] words, int at, long count, double origin, double mean, double squares) {
        long before = words[at + COUNT];
        if (before == 0 || !Double.isFinite(origin)) {
            setReal(words, at + ORIGIN, Double.isFinite(origin) ? origin : Double.NaN);
        }
        double distance = (origin - real(words, at + ORIGIN)) + (mean - real(words, at + MEAN));
        double step = distance * ((double) count / (double) (before + count));
        words[at + COUNT] = before + count;
        setReal(words, at + MEAN, real(words, at + MEAN) + step);
        setReal(words, at + SQUARES, real(words, at + SQUARES) + squares + (double) before * step * distance);
        return distance;
    }

    static double mean(long[] words, int at) {
        return real(words, at + ORIGIN) + real(words, at + MEAN);
    }

    static boolean sawOnlyFinite(long[] words, int at) {
        return Double.isFinite(real(words, at + ORIGIN));
    }

    @Override
    void addResult(int at, ColumnBuilder results) {
        long freedom = words[at + COUNT] - (statistic.ofSample ? 1 : 0);
        if (freedom <= 0) {
            results.addNull();
            return;
        }
        double variance = real(words, at + SQUARES) / (double) freedom;
        if (!Double.isFinite(variance) && sawOnlyFinite(words, at)) {
            throw new RunException("cannot compute " + call + ": " + OverflowErrors.OF_DOUBLE);
        }
        results.addDouble(statistic.isRoot ? Math.sqrt(variance) : variance);
    }
}

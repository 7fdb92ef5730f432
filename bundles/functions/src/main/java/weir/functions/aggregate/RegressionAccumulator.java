package weir.functions.aggregate;

import weir.api.data.Batch;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.functions.kernel.OverflowErrors;

/**
 * Covariance, correlation and the least-squares line of pairs {@code (y, x)}. Each of the two has the words of a {@link
 * VarianceAccumulator}, and one more word sums the products of their deviations.
 */
final class RegressionAccumulator extends FixedWidthAccumulator {
    private static final int Y = 0;
    private static final int X = VarianceAccumulator.WIDTH;
    private static final int PRODUCTS = 2 * VarianceAccumulator.WIDTH;
    private static final int WIDTH = PRODUCTS + 1;

    enum RegressionStatistic {
        COVAR_SAMP("The covariance of a sample of pairs."),
        COVAR_POP("The covariance of a population of pairs."),
        CORR("Pearson's correlation coefficient of pairs."),
        REGR_SLOPE("The slope of the least-squares line through pairs (y, x)."),
        REGR_INTERCEPT("Where the least-squares line through pairs (y, x) crosses the y axis.");

        private final String help;

        RegressionStatistic(String help) {
            this.help = help;
        }

        String help() {
            return help;
        }
    }

    private final Expression.Call call;
    private final RegressionStatistic statistic;

    RegressionAccumulator(Expression.Call call, RegressionStatistic statistic) {
        super(Type.DOUBLE, new long[WIDTH]);
        this.call = call;
        this.statistic = statistic;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        var ys = (DoubleColumn) arguments.column(0);
        var xs = (DoubleColumn) arguments.column(1);
        for (int row = 0; row < groups.length; row++) {
            if (!ys.isNull(row) && !xs.isNull(row)) {
                int at = groups[row] * WIDTH;
                double weight = weight(words[at + VarianceAccumulator.COUNT], 1);
                double alongY = VarianceAccumulator.combine(words, at + Y, 1, ys.get(row), 0, 0);
                double alongX = VarianceAccumulator.combine(words, at + X, 1, xs.get(row), 0, 0);
                setReal(words, at + PRODUCTS, real(words, at + PRODUCTS) + weight * alongY * alongX);
            }
        }
    }

    @Override
    void mergeAt(int at, long[] source, int from) {
        if (source[from + VarianceAccumulator.COUNT] > 0) {
            double weight = weight(words[at + VarianceAccumulator.COUNT], source[from + VarianceAccumulator.COUNT]);
            double products = real(words, at + PRODUCTS) + real(source, from + PRODUCTS);
            double alongY = VarianceAccumulator.combine(words, at + Y, source, from + Y);
            double alongX = VarianceAccumulator.combine(words, at + X, source, from + X);
            setReal(words, at + PRODUCTS, products + weight * alongY * alongX);
        }
    }

    private static double weight(long before, long added) {
        return (double) before * ((double) added / (double) (before + added));
    }

    @Override
    void addResult(int at, ColumnBuilder results) {
        double count = (double) words[at + VarianceAccumulator.COUNT];
        double squaresOfY = real(words, at + Y + VarianceAccumulator.SQUARES);
        double squaresOfX = real(words, at + X + VarianceAccumulator.SQUARES);
        double divisor = switch (statistic) {
            case COVAR_SAMP -> count - 1;
            case COVAR_POP -> count;
            case CORR -> geometricMean(squaresOfY, squaresOfX);
            case REGR_SLOPE, REGR_INTERCEPT -> squaresOfX;
        };
        if (divisor <= 0) {
            results.addNull();
            return;
        }
        double result = real(words, at + PRODUCTS) / divisor;
        if (statistic == RegressionStatistic.REGR_INTERCEPT) {
            result = VarianceAccumulator.mean(words, at + Y) - result * VarianceAccumulator.mean(words, at + X);
        }
        boolean overflowed = !Double.isFinite(result) || !Double.isFinite(divisor);
        if (overflowed
                && VarianceAccumulator.sawOnlyFinite(words, at + Y)
                && VarianceAccumulator.sawOnlyFinite(words, at + X)) {
            throw new RunException("cannot compute " + call + ": " + OverflowErrors.OF_DOUBLE);
        }
        results.addDouble(statistic == RegressionStatistic.CORR ? Math.max(-1, Math.min(result, 1)) : result);
    }

    /** One root rounds less than two, where the product is in range. */
    private static double geometricMean(double first, double second) {
        double product = first * second;
        return product >= Double.MIN_NORMAL && Double.isFinite(product)
                ? Math.sqrt(product)
                : Math.sqrt(first) * Math.sqrt(second);
    }
}

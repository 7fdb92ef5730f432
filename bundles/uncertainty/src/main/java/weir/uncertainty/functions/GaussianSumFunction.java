package weir.uncertainty.functions;

import java.util.List;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Surroundings;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.DistributionSum;
import weir.uncertainty.distribution.MixtureComponent;

/** What stands before and after the plain sums that add up Gaussians. */
public enum GaussianSumFunction implements ScalarFunction, InternalUncertaintyFunction {
    /** The variance of one Gaussian, from the arguments of {@link DistributionConstructorFunction#GAUSSIANS}. It is NULL where the mean is. */
    GAUSSIAN_VARIANCE(Signature.of(Type.DOUBLE, Type.STRING, Type.DOUBLE, Type.DOUBLE, Type.DOUBLE)),

    /** The result of the {@link DistributionSumAggregate} that it names, from a count of Gaussians and the sums of their means and variances. */
    GAUSSIAN_TOTAL(Signature.of(Type.STRING, Type.STRING, Type.BIGINT, Type.DOUBLE, Type.DOUBLE));

    @SuppressWarnings("ImmutableEnumChecker")
    private final Signature signature;

    GaussianSumFunction(Signature signature) {
        this.signature = signature;
    }

    public static Expression varianceOf(Expression.Call gaussian) {
        return new Expression.Call(GAUSSIAN_VARIANCE.function(), gaussian.arguments(), Type.DOUBLE);
    }

    public static Expression total(
            DistributionSumAggregate aggregate, Expression count, Expression mean, Expression variance) {
        return new Expression.Call(
                GAUSSIAN_TOTAL.function(),
                List.of(InternalUncertaintyFunction.text(aggregate.name()), count, mean, variance),
                Type.STRING);
    }

    @Override
    public List<Signature> signatures() {
        return List.of(signature);
    }

    @Override
    public Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
        String name = InternalUncertaintyFunction.firstText(call);
        return rows -> {
            List<Column> numbers = Evaluator.evaluateAll(arguments.subList(1, arguments.size()), rows);
            return this == GAUSSIAN_VARIANCE
                    ? variances(name, numbers)
                    : totals(DistributionSumAggregate.valueOf(name), numbers);
        };
    }

    private static Column variances(String subject, List<Column> numbers) {
        var means = (DoubleColumn) numbers.get(0);
        var deviations = (DoubleColumn) numbers.get(1);
        var variances = new double[means.size()];
        for (int row = 0; row < variances.length; row++) {
            double deviation = deviations.get(row);
            variances[row] = deviation * deviation;
            if (deviations.isNull(row)
                    || deviation < 0
                    || !Double.isFinite(variances[row])
                    || !Double.isFinite(means.get(row))) {
                var unused = DistributionConstructorFunction.gaussians(subject, numbers, row);
            }
        }
        return new DoubleColumn(variances, means.nulls());
    }

    private static Column totals(DistributionSumAggregate aggregate, List<Column> numbers) {
        long[] counts = ((LongColumn) numbers.get(0)).values();
        var totals = new ColumnBuilder(Type.STRING, counts.length);
        for (int row = 0; row < counts.length; row++) {
            DistributionSum sum = aggregate.create();
            if (counts[row] > 0) {
                var all = new MixtureComponent(
                        Math.toIntExact(counts[row]),
                        1,
                        ((DoubleColumn) numbers.get(1)).get(row),
                        ((DoubleColumn) numbers.get(2)).get(row));
                sum.fold(new Distribution(List.of(all), aggregate.reading() == ProbabilityFunction.MOMENTS));
            }
            totals.addValue(aggregate.result(sum));
        }
        return totals.build();
    }
}

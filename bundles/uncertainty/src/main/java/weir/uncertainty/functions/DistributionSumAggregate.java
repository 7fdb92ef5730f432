package weir.uncertainty.functions;

import java.util.List;
import weir.api.algebra.AggregateCall;
import weir.api.data.Type;
import weir.api.function.Signature;
import weir.api.function.SimpleAggregate;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.DistributionSum;
import weir.uncertainty.distribution.MixtureComponent;

/** Aggregates the distributions of what a group's rows add, and gives a distribution. That of a sum or an average is given that some row exists. */
public enum DistributionSumAggregate implements SimpleAggregate<DistributionSum>, InternalUncertaintyFunction {
    /** 1 if some row exists, and else 0. */
    PRESENCE(false, false),
    SUM(false, true),
    SUM_MOMENTS(false, false),
    AVG(true, true),
    AVG_MOMENTS(true, false);

    private final boolean averages;
    private final boolean shaped;

    DistributionSumAggregate(boolean averages, boolean shaped) {
        this.averages = averages;
        this.shaped = shaped;
    }

    /** @param shaped whether more than the mean and the variance will be read */
    public static DistributionSumAggregate of(boolean averages, boolean shaped) {
        return averages ? (shaped ? AVG : AVG_MOMENTS) : (shaped ? SUM : SUM_MOMENTS);
    }

    /** What gives this aggregate's argument. */
    public ProbabilityFunction reading() {
        return shaped ? ProbabilityFunction.LAW : ProbabilityFunction.MOMENTS;
    }

    public AggregateCall measure(String column, Expression argument) {
        return new AggregateCall(column, function(), List.of(argument), false, null, Type.STRING);
    }

    @Override
    public List<Signature> signatures() {
        return List.of(Signature.of(Type.STRING, Type.STRING));
    }

    @Override
    public DistributionSum create() {
        return new DistributionSum(averages, shaped);
    }

    @Override
    public DistributionSum add(DistributionSum distributionSum, List<Object> arguments) {
        distributionSum.add((String) arguments.get(0));
        return distributionSum;
    }

    @Override
    public DistributionSum merge(DistributionSum distributionSum, DistributionSum later) {
        distributionSum.add(later);
        return distributionSum;
    }

    @Override
    public Object result(DistributionSum distributionSum) {
        Distribution sum = distributionSum.sum();
        if (this == PRESENCE) {
            return Distribution.exactly(sum.components().stream()
                            .map(component -> MixtureComponent.point(
                                    component.weight(), component.rows() == MixtureComponent.ABSENT ? 0 : 1))
                            .toList())
                    .encode();
        }
        List<MixtureComponent> present = sum.components().stream()
                .filter(component -> component.rows() != MixtureComponent.ABSENT)
                .toList();
        List<MixtureComponent> components = present.isEmpty() ? Distribution.NULL.components() : present;
        double weight = MixtureComponent.weightOf(components);
        return new Distribution(
                        components.stream()
                                .map(component -> valueOf(component).weighing(component.weight() / weight))
                                .toList(),
                        sum.approximate())
                .encode();
    }

    private MixtureComponent valueOf(MixtureComponent sum) {
        if (!sum.hasValue()) {
            return averages ? sum : MixtureComponent.point(1, 0);
        }
        double rows = sum.rows();
        return new MixtureComponent(1, 1, sum.mean() / rows, sum.variance() / (rows * rows));
    }

    @Override
    public long footprint(DistributionSum distributionSum) {
        return distributionSum.footprint();
    }

    @Override
    public void write(DistributionSum distributionSum, StateWriter out) {
        distributionSum.save(out);
    }

    @Override
    public DistributionSum read(StateReader in) {
        DistributionSum distributionSum = create();
        distributionSum.restore(in);
        return distributionSum;
    }
}

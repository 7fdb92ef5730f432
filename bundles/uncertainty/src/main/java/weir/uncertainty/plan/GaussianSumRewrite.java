package weir.uncertainty.plan;

import static weir.uncertainty.symbolic.FunctionCallBuilder.ONE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.ZERO;
import static weir.uncertainty.symbolic.FunctionCallBuilder.number;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Project;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.uncertainty.functions.DistributionConstructorFunction;
import weir.uncertainty.functions.DistributionSumAggregate;
import weir.uncertainty.functions.GaussianSumFunction;
import weir.uncertainty.worlds.LinearCombinationOfVariables;
import weir.uncertainty.worlds.PossibleWorldCondition;
import weir.uncertainty.worlds.ProbabilityQuestion;

/** A sum of Gaussians is a Gaussian. So where each row surely adds one, plain sums of the means and the variances give the total. */
public final class GaussianSumRewrite implements Rewrite {
    private static final PossibleWorldCondition ALWAYS = new PossibleWorldCondition.All(List.of());

    /** The question of one variable times the first number plus the second, in a row that always exists. */
    private static final Expression SCALED_VARIABLE = new Expression.Literal(
            new ProbabilityQuestion(
                            1,
                            ALWAYS,
                            List.of(new ProbabilityQuestion.ConditionalValue(
                                    ALWAYS,
                                    new LinearCombinationOfVariables(
                                            List.of(new LinearCombinationOfVariables.Summand(0, 0)), 1))))
                    .toString(),
            Type.STRING);

    @Override
    public Description describe() {
        return Description.of("sum-gaussians", "Adds up Gaussians as plain sums of their means and variances.");
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public boolean changesState() {
        return true;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        return plan.transform(step -> step.is(Aggregate.KIND) ? withPlainSums(step) : step);
    }

    private static Plan withPlainSums(Plan step) {
        Aggregate aggregate = Aggregate.of(step);
        var measures = new ArrayList<AggregateCall>();
        var totals = new HashMap<String, Expression>();
        for (AggregateCall measure : aggregate.measures()) {
            total(measure, measures)
                    .ifPresentOrElse(total -> totals.put(measure.name(), total), () -> measures.add(measure));
        }
        if (totals.isEmpty()) {
            return step;
        }
        return new Project(
                        aggregate
                                .with(aggregate.input(), aggregate.keys(), measures)
                                .plan(),
                        step.schema().fields().stream()
                                .map(field -> new Assignment(
                                        field.name(),
                                        totals.getOrDefault(field.name(), Expression.Reference.to(field))))
                                .toList())
                .plan();
    }

    /** If the measure is such a sum, it adds the plain ones to a list, and gives what it makes of them. */
    private static Optional<Expression> total(AggregateCall measure, List<AggregateCall> plain) {
        DistributionSumAggregate sum = Stream.of(DistributionSumAggregate.values())
                .filter(kind -> kind != DistributionSumAggregate.PRESENCE
                        && kind.function().equals(measure.function()))
                .findFirst()
                .orElse(null);
        if (!(sum != null
                && measure.arguments().get(0) instanceof Expression.Call added
                && added.function().equals(sum.reading().function())
                && added.arguments().get(0).equals(SCALED_VARIABLE)
                && added.arguments().get(1) instanceof Expression.Call gaussian
                && gaussian.function().equals(DistributionConstructorFunction.GAUSSIANS.function())
                && gaussian.arguments().subList(3, gaussian.arguments().size()).equals(List.of(ONE))
                && added.arguments().get(2) instanceof Expression.Literal times
                && times.value() instanceof Double factor
                && Double.isFinite(factor * factor)
                && added.arguments().get(3) instanceof Expression.Literal plus
                && plus.value() instanceof Double constant
                && Double.isFinite(constant))) {
            return Optional.empty();
        }
        Expression mean = scaled(gaussian.arguments().get(1), factor);
        mean = plus.equals(ZERO) ? mean : new Expression.Call("+", List.of(mean, plus), Type.DOUBLE);
        Expression variance = scaled(GaussianSumFunction.varianceOf(gaussian), factor * factor);
        List<AggregateCall> parts = List.of(
                new AggregateCall(
                        measure.name() + " count", "count", List.of(mean), false, measure.filter(), Type.BIGINT),
                new AggregateCall(
                        measure.name() + " variance", "sum", List.of(variance), false, measure.filter(), Type.DOUBLE),
                new AggregateCall(
                        measure.name() + " mean", "sum", List.of(mean), false, measure.filter(), Type.DOUBLE));
        plain.addAll(parts);
        return Optional.of(
                GaussianSumFunction.total(sum, resultOf(parts.get(0)), resultOf(parts.get(2)), resultOf(parts.get(1))));
    }

    private static Expression scaled(Expression value, double factor) {
        return factor == 1 ? value : new Expression.Call("*", List.of(value, number(factor)), Type.DOUBLE);
    }

    private static Expression resultOf(AggregateCall measure) {
        return Expression.Reference.to(measure.field());
    }
}

package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.WindowCall;
import weir.api.data.Type;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanPropertyLookup;
import weir.api.window.WindowLookup;
import weir.operators.plan.ExplainTextFragments;
import weir.operators.plan.GroupingStepProperties;
import weir.operators.relational.RelationalOperatorFactory;
import weir.operators.relational.WindowBounds;

/** Runs {@link Aggregate}. */
public final class AggregateKind implements OperatorKind {
    /** A parameter that names the column with the times that the aggregates are to see, in place of the rows' own. */
    public static final String TIMED_BY = "timed_by";

    @Override
    public Description describe() {
        return Description.of(Aggregate.KIND, "A row for each group.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        Aggregate aggregate = Aggregate.of(step);
        WindowCall window = aggregate.slicedBy();
        boolean retracts =
                window == null && context.properties(aggregate.input()).mayRetract();
        var compiledAggregate = new CompiledAggregate(step, retracts, context);
        if (window != null) {
            return new SlicedWindowAggregate(
                    compiledAggregate, WindowLookup.of(context).slicing(window));
        }

        return new RelationalOperatorFactory(step, aggregate.bounds().names())
                .host(
                        aggregate.extent(),
                        context,
                        () -> new AggregateHashTable(compiledAggregate),
                        frame -> new ContinuousAggregateComputation(compiledAggregate, frame, retracts));
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        if (input > 0) {
            return List.of();
        }
        Aggregate aggregate = Aggregate.of(step);
        var computed = new ArrayList<Expression>();
        aggregate.keys().forEach(key -> computed.add(key.expression()));
        aggregate.measures().forEach(measure -> computed.addAll(computedFor(measure)));
        return computed;
    }

    /** What a call computes for every row. Its arguments count only for the rows that pass its filter. */
    public static List<Expression> computedFor(AggregateCall measure) {
        Expression filter = measure.filter();
        var computed = new ArrayList<Expression>();
        if (filter != null) {
            computed.add(filter);
        }
        for (Expression argument : measure.arguments()) {
            var absent = new Expression.Literal(null, argument.type());
            computed.add(
                    filter != null && argument instanceof Expression.Call
                            ? new Expression.Call("if", List.of(filter, argument, absent), argument.type())
                            : argument);
        }
        return computed;
    }

    @Override
    public Sharding sharding(Plan step) {
        Aggregate aggregate = Aggregate.of(step);
        List<Expression> given = aggregate.keys().stream()
                .<Expression>map(key -> Expression.Reference.to(key.field()))
                .toList();
        List<Expression> computed =
                aggregate.keys().stream().map(Assignment::expression).toList();
        boolean timed = aggregate.bounds().size() <= WindowBounds.NUMBER;
        return GroupingStepProperties.sharding(
                aggregate.extent(),
                () -> new Sharding.ByKeys(
                        aggregate.openings() == null ? List.of(computed) : List.of(computed, given),
                        given,
                        timed
                                ? new Sharding.Order.By(aggregate.keys().stream()
                                        .map(Assignment::name)
                                        .toList())
                                : new Sharding.Order.Unknown()));
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return Aggregate.of(step).slicedBy() == null
                ? GroupingStepProperties.momentHandling(Aggregate.of(step).extent())
                : MomentHandling.BY_WATERMARK;
    }

    @Override
    public String explain(Plan step) {
        Aggregate aggregate = Aggregate.of(step);
        return ExplainTextFragments.sentence(
                ExplainTextFragments.listed("", aggregate.measures()),
                ExplainTextFragments.listed("by", aggregate.keys()),
                aggregate.slicedBy() == null
                        ? ExplainTextFragments.of(aggregate.extent())
                        : "in slices of " + aggregate.slicedBy());
    }

    @Override
    public boolean growsWithoutBound(Plan step, PlanPropertyLookup lookup) {
        Aggregate aggregate = Aggregate.of(step);
        return GroupingStepProperties.onlyGains(aggregate.extent(), lookup.properties(aggregate.input()))
                && (!aggregate.keys().isEmpty()
                        || aggregate.measures().stream()
                                .anyMatch(measure -> measure.distinct() || measure.type() instanceof Type.ArrayOf));
    }
}

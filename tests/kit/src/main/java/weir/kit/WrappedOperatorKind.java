package weir.kit;

import java.util.List;
import java.util.function.BiFunction;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.operator.Lineage;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanPropertyLookup;
import weir.api.property.StepPropertyDeclarer;

/** A kind of operator that plans as another does, and makes its operators in its own way. */
public record WrappedOperatorKind(OperatorKind kind, BiFunction<Plan, OperatorContext, Operator> maker)
        implements OperatorKind {
    @Override
    public Operator create(Plan step, OperatorContext context) {
        return maker.apply(step, context);
    }

    @Override
    public Description describe() {
        return kind.describe();
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        return kind.plan(arguments, context);
    }

    @Override
    public boolean accepts(Plan step) {
        return kind.accepts(step);
    }

    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        kind.declare(step, properties);
    }

    @Override
    public Lineage lineage(Plan step) {
        return kind.lineage(step);
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return kind.momentHandling(step);
    }

    @Override
    public Sharding sharding(Plan step, PlanPropertyLookup lookup) {
        return kind.sharding(step, lookup);
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        return kind.computedFor(step, input);
    }

    @Override
    public Plan stateBearing(Plan step) {
        return kind.stateBearing(step);
    }

    @Override
    public String explain(Plan step) {
        return kind.explain(step);
    }

    @Override
    public boolean growsWithoutBound(Plan step, PlanPropertyLookup lookup) {
        return kind.growsWithoutBound(step, lookup);
    }
}

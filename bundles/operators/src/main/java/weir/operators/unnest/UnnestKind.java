package weir.operators.unnest;

import weir.api.algebra.Unnest;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.operators.plan.ExplainTextFragments;

/** Runs {@link Unnest}. */
public final class UnnestKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Unnest.KIND, "A row for each element of an array or a map.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new UnnestOperator(step, context);
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.Anywhere(true);
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.CARRIED;
    }

    @Override
    public String explain(Plan step) {
        Unnest unnest = Unnest.of(step);
        return ExplainTextFragments.sentence(
                ExplainTextFragments.listed("", unnest.collections()),
                ExplainTextFragments.listed("as", unnest.added().names()),
                unnest.condition().equals(Expression.Literal.TRUE) ? "" : "on " + unnest.condition(),
                unnest.outer() ? "or NULL" : "");
    }
}

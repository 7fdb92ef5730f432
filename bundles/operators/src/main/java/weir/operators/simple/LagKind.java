package weir.operators.simple;

import java.util.List;
import weir.api.algebra.Lag;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.operators.plan.ExplainTextFragments;

/** Runs {@link Lag}. */
public final class LagKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Lag.KIND, "Each row with a value of an earlier one.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new LagOperator(Lag.of(step), context);
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        return step.parameters().expressions();
    }

    @Override
    public Sharding sharding(Plan step) {
        return Sharding.byKeys(step, Lag.of(step).partitionBy(), new Sharding.Order.Kept());
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.CARRIED;
    }

    @Override
    public String explain(Plan step) {
        Lag lag = Lag.of(step);
        return ExplainTextFragments.sentence(
                lag.value() + ", " + lag.distance() + " back",
                ExplainTextFragments.listed("for each", lag.partitionBy()));
    }
}

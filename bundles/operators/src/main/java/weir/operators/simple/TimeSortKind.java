package weir.operators.simple;

import weir.api.algebra.TimeSort;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Runs {@link TimeSort}. */
public final class TimeSortKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(TimeSort.KIND, "The rows in order of time.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new TimeSortOperator(step.schema().types(), context.moments());
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.Anywhere(true);
    }

    @Override
    public String explain(Plan step) {
        return "by event time";
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.READ_IF_ASKED;
    }
}

package weir.quality.steps;

import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Appends 0 for a value that is too far from its key's previous one, NULL for a key's first, and else 1. */
public final class ValueJumpMetricOperator extends PreviousValueTracker.HistoryStepKind {
    public static final String KIND = "quality_step";
    public static final String MAX = "max";

    @Override
    public Description describe() {
        return Description.of(KIND, "Adds whether each value is near its key's previous one.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return PreviousValueTracker.ofJumps(step, context, step.parameters().get(MAX, Double.class));
    }
}

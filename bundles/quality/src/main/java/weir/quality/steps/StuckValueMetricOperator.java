package weir.quality.steps;

import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Appends 0 from the nth equal value of a key in succession on, and else 1. */
public final class StuckValueMetricOperator extends PreviousValueTracker.HistoryStepKind {
    public static final String KIND = "quality_variation";
    public static final String ROWS = "rows";

    @Override
    public Description describe() {
        return Description.of(KIND, "Adds whether each key's value still changes.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return PreviousValueTracker.ofRuns(step, context, step.parameters().integer(ROWS));
    }
}

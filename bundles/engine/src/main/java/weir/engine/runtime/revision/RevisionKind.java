package weir.engine.runtime.revision;

import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.engine.planner.revision.RevisionStep;
import weir.engine.runtime.context.RuntimeOperatorContext;

/** Runs {@link RevisionStep}. */
public record RevisionKind(ReplayThresholds thresholds) implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(RevisionStep.KIND, "Computes results again when a late row or a correction comes.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new RevisingOperator(RevisionStep.of(step), thresholds, (RuntimeOperatorContext) context);
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.READ;
    }

    @Override
    public String explain(Plan step) {
        return "by running these steps again from before a late row or a correction";
    }
}

package weir.operators.optimiser;

import java.util.HashMap;
import java.util.Map;
import weir.api.plan.Plan;

/** Which steps read each step of a plan. */
final class PlanStepConsumerIndex {
    private final Map<Plan, Integer> counts = new HashMap<>();

    PlanStepConsumerIndex(Plan plan) {
        plan.steps().forEach(step -> step.inputs().forEach(input -> counts.merge(input, 1, Integer::sum)));
    }

    /** Whether a change for one reader would have the step run twice. */
    boolean isShared(Plan step) {
        return counts.getOrDefault(step, 0) > 1;
    }
}

package weir.engine.planner.plan;

import java.util.List;
import java.util.Map;
import weir.api.plan.Plan;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** What two queries must agree on to share a step: its plan, and the settings that it would run under. */
public record StepSharingKey(Plan plan, Map<String, String> settings) {
    public static StepSharingKey of(Plan plan, QueryPlanningEnvironment environment) {
        return new StepSharingKey(plan, environment.settings().toMap());
    }

    public List<StepSharingKey> inputs() {
        return plan.inputs().stream()
                .map(input -> new StepSharingKey(input, settings))
                .toList();
    }
}

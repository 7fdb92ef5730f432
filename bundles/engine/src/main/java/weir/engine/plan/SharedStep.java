package weir.engine.plan;

import java.util.List;
import java.util.Map;
import weir.api.plan.Plan;
import weir.engine.plugins.Environment;

/** What two queries must agree on to share a step: its plan, and the settings that it would run under. */
public record SharedStep(Plan plan, Map<String, String> settings) {
    public static SharedStep of(Plan plan, Environment environment) {
        return new SharedStep(plan, environment.settings().toMap());
    }

    public List<SharedStep> inputs() {
        return plan.inputs().stream()
                .map(input -> new SharedStep(input, settings))
                .toList();
    }
}

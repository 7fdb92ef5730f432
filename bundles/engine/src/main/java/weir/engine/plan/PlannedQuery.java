package weir.engine.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.engine.io.SinkDefinition;
import weir.engine.plugins.Environment;

/**
 * A query that is ready to run.
 *
 * @param rewrites the names of those that changed its plan
 * @param revises whether its first column is the op of EMIT CHANGES
 */
public record PlannedQuery(
        String name,
        boolean named,
        Plan plan,
        List<String> rewrites,
        boolean revises,
        @Nullable SinkDefinition sink,
        Environment environment) {
    public PlannedQuery replanned(Planner.Planned other) {
        return new PlannedQuery(name, named, other.plan(), other.rewrites(), revises, sink, environment);
    }

    /** Whether the two would do just the same. */
    public boolean isSameAs(PlannedQuery other) {
        return name.equals(other.name)
                && plan.equals(other.plan)
                && environment
                        .settings()
                        .toMap()
                        .equals(other.environment.settings().toMap())
                && (sink == null
                        ? other.sink == null
                        : other.sink != null
                                && sink.name().equals(other.sink.name())
                                && sink.options()
                                        .toMap()
                                        .equals(other.sink.options().toMap()));
    }

    public List<Scan> scans() {
        return plan.steps().stream()
                .filter(step -> step.is(Scan.KIND))
                .map(Scan::of)
                .toList();
    }
}

package weir.engine.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.plan.Plan;
import weir.engine.io.SinkDefinition;
import weir.engine.plugins.Environment;

/**
 * A query that is ready to run.
 *
 * @param rewrites the names of those that changed its plan
 */
public record PlannedQuery(
        String name,
        Plan plan,
        List<String> rewrites,
        @Nullable SinkDefinition sink,
        Environment environment) {}

package weir.engine.runtime.checkpoint;

import java.util.List;
import java.util.Map;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.runtime.task.RunningJob;

/** What a session had at its last checkpoint. */
public record RestoredSession(Catalog catalog, List<RestoredScript> scripts) {
    /** @param definitions by the keys of the queries' names */
    public record RestoredScript(
            SubmittedScript submittedScript, RunningJob job, Map<String, QueryDefinition> definitions) {}
}

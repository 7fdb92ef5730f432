package weir.engine.checkpoint;

import java.util.List;
import java.util.Map;
import weir.engine.catalog.Catalog;
import weir.engine.catalog.QueryDefinition;
import weir.engine.catalog.SubmittedScript;
import weir.engine.run.RunningJob;

/** What a session had at its last checkpoint. */
public record RestoredSession(Catalog catalog, List<Submitted> scripts) {
    /** @param recipes by the keys of the queries' names */
    public record Submitted(SubmittedScript submission, RunningJob job, Map<String, QueryDefinition> recipes) {}
}

package weir.engine.checkpoint;

import java.util.List;
import java.util.Map;
import weir.engine.catalog.Catalog;
import weir.engine.catalog.Recipe;
import weir.engine.catalog.Submission;
import weir.engine.run.RunningJob;

/** What a session had at its last checkpoint. */
public record Restored(Catalog catalog, List<Submitted> scripts) {
    /** @param recipes by the keys of the queries' names */
    public record Submitted(Submission submission, RunningJob job, Map<String, Recipe> recipes) {}
}

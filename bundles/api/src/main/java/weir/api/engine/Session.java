package weir.api.engine;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;

/** A catalog of streams, tables, views and sinks, with its settings and its queries. */
@ProviderType
public interface Session extends AutoCloseable {
    /**
     * Carries out a script's statements and plans its queries, without reading a row.
     *
     * @param inputs paths that replace those of the script's streams and tables, by name; {@code -} is standard input
     * @throws ScriptException with every problem that was found; the session is then as it was before
     */
    Job prepare(Script script, Map<String, String> inputs);

    default Job prepare(Script script) {
        return prepare(script, Map.of());
    }

    /**
     * Plans a job that watches the completeness of some queries, and runs none of them. Its one query gives notices, with the columns
     * {@code query, window_start, window_end, completeness, coverage, final}. Each speaks of all that a watched query would give for a
     * window. One comes when an open window becomes COMPLETE, or stops being so; a {@code final} one comes when it closes.
     *
     * @param selects CQL selects by their names. Each reads its streams through windows that step by time
     * @throws ScriptException for the first that is wrong, or if the completeness bundle is not running
     */
    Job watch(Map<String, String> selects);

    /** The queries of all its jobs, oldest first, but for those that were dropped. */
    List<Query> queries();

    /** Stops all its jobs. */
    @Override
    void close();
}

package weir.api.engine;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;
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

    /** The queries of all its jobs, oldest first, but for those that were dropped. */
    List<Query> queries();

    /** Stops all its jobs. */
    @Override
    void close();
}

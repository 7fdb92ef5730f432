package weir.api.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.plugin.Description;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/**
 * The engine, as an OSGi service. Any thread may call it. Each bundle gets its own view of it, and when that bundle stops or lets go of
 * the service, the sessions that it opened are closed. The properties of the configuration {@code weir.engine} are the settings that
 * later sessions start from.
 */
@ProviderType
public interface Engine {
    /**
     * Opens a session with an empty catalog.
     *
     * @param settings settings, which win over a script's SET, and values for {@code ${KEY}} in options
     * @param warnings gets each warning as a user should see it, on whichever thread raised it
     * @throws ScriptException if a setting has a wrong value
     */
    Session open(Map<String, String> settings, Consumer<String> warnings);

    /**
     * Opens a session that keeps its catalog and the state of its queries in a folder, and has them as they were at the last
     * checkpoint there. {@link Session#restored} gives the jobs, for you to start. Its sinks get each result once a checkpoint
     * holds it, and closing it writes a last one.
     *
     * @throws RunException if another session has the folder, or what is stored cannot be read. Nothing is lost then
     * @throws ScriptException if what is stored needs a language or a {@code ${KEY}} that is not there
     */
    Session open(Path data, Map<String, String> settings, Consumer<String> warnings);

    /** The queries of every session, whoever opened it. */
    List<Query> queries();

    /**
     * The queries of every session that are not over and use any of some bundles: to run, or to be planned again, as with a macro or a
     * kind of metric.
     *
     * @param bundles symbolic names
     */
    List<Query> queriesUsing(Set<String> bundles);

    /** Every plug-in, by extension point and name. */
    List<Installed> plugins();

    /**
     * A plug-in and where it comes from.
     *
     * @param extensionPoint such as "window" or "function"
     * @param outranked whether another of its name is used in its place
     */
    record Installed(String extensionPoint, Description description, String bundle, int ranking, boolean outranked) {}
}

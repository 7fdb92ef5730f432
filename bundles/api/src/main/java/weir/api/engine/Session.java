package weir.api.engine;

import java.net.URL;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.io.Inlet;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;

/**
 * A catalog of streams, tables, views and sinks, with its settings and its queries. Any thread may call it. Its queries share one
 * connection to each live stream, which is opened when the first of them starts and closed when the last is over.
 */
@ProviderType
public interface Session extends AutoCloseable {
    /**
     * Carries out a script's statements and plans its queries, without reading a row. The queries that it drops or replaces stop when
     * the job is started or closed, or at once if it has none of its own. A live one with a sink leaves its input to its successor at once.
     * Running queries follow a replaced ontology.
     *
     * @param inputs paths that replace those of the script's streams and tables, by name; {@code -} is standard input
     * @throws ScriptException with every problem that was found; the session is then as it was before
     */
    Job prepare(Script script, Map<String, String> inputs);

    /** The same with the inputs that the script names. */
    default Job prepare(Script script) {
        return prepare(script, Map.of());
    }

    /**
     * The same for a script at a URL. For a resource of a bundle or a jar, paths lead to the resources in and below its folder, which
     * are copied to a temporary folder for as long as the session lasts.
     */
    Job prepare(URL script);

    /** The same for a script that is isolated: its SETs end with it and others' do not hold for it, as with {@link #deploy}. */
    Job prepareIsolated(Script script);

    /**
     * Prepares a script in the place of the last one of its name: what that defined and declared is gone, and its queries are replaced. One
     * that would do just the same runs on with its state, and is not in the job. One with no name is called after its sink. Finite inputs
     * are tried first. An empty script takes all away. Its SETs end with it, and those of other scripts do not hold for it. What it
     * defines keeps its time zone and its variables, whichever script reads that.
     */
    Job deploy(Script script);

    /**
     * Plans a job that watches the completeness of some queries, and runs none of them. Its one query gives notices, with the columns
     * {@code query, window_start, window_end, completeness, coverage, final}. Each speaks of all that a watched query would give for a
     * window. One comes when an open window becomes COMPLETE, or stops being so; a {@code final} one comes when it closes.
     *
     * @param selects CQL selects by their names. Each reads its streams through windows that step by time
     * @throws ScriptException for the first that is wrong, or if the completeness bundle is not running
     */
    Job watch(Map<String, String> selects);

    /**
     * Finds a script's errors as {@link #prepare} would, and changes nothing.
     *
     * @throws ScriptException with every problem that was found
     */
    void check(Script script);

    /** The same as {@link #prepareIsolated} would. */
    void checkIsolated(Script script);

    /**
     * Plans selects that only look on. They leave no trace in the catalog, the list of queries or a checkpoint, and
     * follow no later declaration. They get a live stream's rows while other queries read it, and fail when none does.
     * They never hold it up: what they are too slow for, they miss, and their labels say so.
     *
     * @param warnings gets theirs, in the place of the session's consumer
     * @throws ScriptException if the script is wrong, or writes to a sink
     */
    Job lookOn(Script selects, Consumer<String> warnings);

    /** Has an observer told of what happens from now on, and at once of the queries that have started. */
    Query.Subscription observe(Observer observer);

    /** Reads the ontologies of the running queries again, and has each query go on under the new one with the state that it has.
     *
     * @return for each query that cannot, why. It goes on under the old one
     * @throws ScriptException if an ontology is wrong. The queries that have it go on under the old one, and the others have changed
     */
    List<String> reload();

    /** The scripts of which anything was in the checkpoint that it was opened on, oldest first. */
    List<Restored> restored();

    /** The queries of all its jobs, oldest first, but for those that were dropped. */
    List<Query> queries();

    /** @throws ScriptException if it has no query of that name */
    Query query(String name);

    /**
     * Stops a query and forgets it, as DROP QUERY does.
     *
     * @throws ScriptException if it has no query of that name
     */
    void drop(String query);

    /**
     * A text without the passwords, tokens, secret parts of URLs and values of {@code ${KEY}} that its scripts have named. Its own errors,
     * warnings, statuses and plans have none already.
     */
    String hideSecrets(String text);

    /** The time zone that is set, but for isolated scripts. */
    ZoneId zone();

    /** Its streams, tables, views and sinks, oldest first. */
    List<Defined> catalog();

    /** How each live stream stands that is being read, and each other stream and table as the latest job read it. */
    List<Job.Intake> intakes();

    /**
     * The entry point of a {@code push} stream. It serves all the queries on that stream, for as long as any runs.
     *
     * @throws IllegalArgumentException if no started query reads one of that name
     */
    Inlet inlet(String stream);

    /** Stops all its jobs, and waits a few seconds at most for their sources and sinks to close. With a data folder, they will go on from there. */
    @Override
    void close();

    /**
     * A script of an earlier run. Its job has the queries that are left of it. Those that had not ended go on where they were
     * once it is started, and until then their input waits.
     */
    record Restored(Script script, Map<String, String> inputs, Job job) {}

    /** Is told of a session's life, on whichever thread caused the news. */
    @ConsumerType
    interface Observer {
        /** The query has its place at its live streams. If it is starting just now, it has read no row yet. */
        default void started(Query query) {}

        /** A script has changed the catalog, or the ontologies have been read again. */
        default void redefined() {}

        /** It must neither wait nor call the session. */
        default void warned(String message) {}
    }
}

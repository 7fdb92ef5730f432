package weir.api.engine;

import java.util.List;
import java.util.OptionalDouble;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.io.Inlet;
import weir.api.operator.Loss;

/**
 * The queries of one script, which start together. Any thread may call it.
 *
 * <p>Queries on finite inputs run on one thread and share their equal steps. So do those on live streams if they use the same services
 * and have no sink, QoS or shedder of their own; the others each get a thread, so that a plug-in or a sink that stalls holds up no query
 * that does not use it.
 */
@ProviderType
public interface Job extends AutoCloseable {
    /** In the order of the script. */
    List<Query> queries();

    /** The plans of its queries, with the bundle behind each step, and the rewrites that shaped them. */
    String explain();

    /** Starts the queries that have not been stopped. Subscribe first, or rows are missed. On return, live sources are listening. */
    void start();

    /** Waits until every query has ended, failed or been stopped, and its listeners have been told. */
    void await() throws InterruptedException;

    /**
     * The entry point of a {@code push} stream that a query reads. The job must have been started.
     *
     * @throws IllegalArgumentException if there is none of that name
     */
    Inlet inlet(String stream);

    /** How each stream and table that its queries read stands at the moment. */
    List<Intake> intakes();

    /** Stops its queries, closing no unfinished window. */
    @Override
    void close();

    /**
     * What one stream or table has taken in.
     *
     * @param trouble why its source is not connected, or else empty
     * @param read the records read, whatever became of them
     * @param progress the share of the work done, from 0 to 1, if that is known
     * @param latest its last hundred losses, oldest first
     */
    record Intake(
            String name,
            boolean live,
            String trouble,
            long read,
            OptionalDouble progress,
            List<Tally> losses,
            List<Loss> latest) {}

    /** The losses for one reason, and the first of them. */
    record Tally(long count, Loss first) {}
}

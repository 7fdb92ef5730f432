package weir.api.engine;

import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.problem.RunException;

/** One query of a job. */
@ProviderType
public interface Query {
    /** As the script named it, or else {@code q1}, {@code q2} and so on. */
    String name();

    /** The result's columns, named as they were typed. */
    Schema schema();

    /** The sink that it inserts into. */
    Optional<String> sink();

    Status status();

    /** Adds a listener. One that comes after the end is told of that at once. */
    void subscribe(Listener listener);

    /**
     * Writes the results to a stream, which is flushed whenever the query has nothing more at hand, and never closed.
     *
     * @param options the format's options
     * @throws ScriptException if there is no such format, or it does not take these options
     */
    void print(String format, Map<String, String> options, OutputStream out);

    /** Stops it, closing no unfinished window. The job's other queries go on. */
    void stop();

    /** Where a query is in its life. The last three are final. */
    enum State {
        PLANNED,
        RUNNING,
        ENDED,
        STOPPED,
        FAILED
    }

    /** A state, and for {@link State#FAILED}, why. */
    record Status(State state, @Nullable RunException failure) {}

    /** Gets a query's results on the job's thread. A slow listener holds up the job, and one that throws fails the query. */
    @ConsumerType
    @FunctionalInterface
    interface Listener {
        void rows(Batch rows);

        /** The query has nothing more at hand for now. */
        default void idle() {}

        /** The query has reached a final state. It is the last call, on the thread that stopped it if it never ran. */
        default void finished(Status status) {}
    }
}

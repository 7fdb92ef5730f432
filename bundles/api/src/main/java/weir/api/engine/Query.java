package weir.api.engine;

import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.operator.Loss;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** One query of a job. Any thread may call it. */
@ProviderType
public interface Query {
    /** As the script named it, or else {@code q1}, {@code q2} and so on. */
    String name();

    /** Whether the script named it. */
    boolean isNamed();

    /** Whether it reads a stream that does not end by itself. */
    boolean isLive();

    /** The result's columns, named as they were typed. */
    Schema schema();

    /** Where each of those columns comes from. */
    List<Origin> origins();

    /** Whether it revises its results. Its first column, {@code op}, then says "insert" or "retract". */
    boolean revises();

    /**
     * If it revises, the places of the columns that say what a row is about: its group, and its window or time. A row that replaces another
     * agrees with it in these. It is empty where nothing tells which row replaces which.
     */
    Optional<List<Integer>> key();

    /** Whether it keeps the materialized view of its name up to date. */
    boolean keepsView();

    /** The time zone that was set for it, in which its results are spelt. */
    ZoneId zone();

    /** The sink that it inserts into. */
    Optional<String> sink();

    /** The names of the streams, tables and materialized views that it reads. */
    List<String> inputs();

    /** The symbolic names of the bundles whose plug-ins it needs. */
    Set<String> bundles();

    /** Its plan, with the bundle behind each step. */
    String explain();

    /** The same step by step, from the result down, with what each has given. */
    List<Step> steps();

    Status status();

    Figures figures();

    /** The rows that it alone has gone without, and the results that never reached its sink. With a data folder, they outlast a restart. */
    Dropped dropped();

    /** Adds a listener, which gets the rows from now on. One that comes after the end is told of that at once. */
    Subscription subscribe(Listener listener);

    /** Subscribes to the rows one by one, on the terms of a {@link Listener}. */
    default Subscription forEach(Consumer<Result> action) {
        return subscribe(
                rows -> IntStream.range(0, rows.size()).forEach(row -> action.accept(new Result(this, rows, row))));
    }

    /**
     * Writes the results to a stream, which is flushed whenever the query has nothing more at hand, and never closed.
     *
     * @param options the format's options
     * @throws ScriptException if there is no such format, or it does not take these options
     */
    Subscription print(String format, Map<String, String> options, OutputStream out);

    /** Holds back its results until it is resumed. What comes meanwhile waits, up to {@code max_backlog}. */
    void pause();

    /** Gives the results that were held back, and goes on. */
    void resume();

    /** Asks it to stop, closing no unfinished window, and returns at once. The job's other queries go on. */
    void stop();

    /** The kind of step that made a column, and its name for it. */
    record Origin(String step, String column) {}

    /**
     * What a query has set aside, with the queries that it replaced.
     *
     * @param losses how many for each reason
     * @param latest the last thousand, oldest first. One may stand for many rows, and its detail then says how many
     */
    record Dropped(List<Job.Tally> losses, List<Loss> latest) {}

    /** Where a query is in its life. */
    enum State {
        PLANNED,
        RUNNING,
        PAUSED,
        /** A plug-in that it needs has left. It has kept its state, and goes on by itself when one returns. */
        SUSPENDED,
        ENDED,
        STOPPED,
        FAILED;

        public boolean isFinal() {
            return this == ENDED || this == STOPPED || this == FAILED;
        }
    }

    /**
     * Its state, and why it is in that.
     *
     * @param reason why it has failed or is suspended, or which connection it waits for; else empty
     * @param failure for {@link State#FAILED} alone
     */
    record Status(State state, String reason, @Nullable RunException failure) {
        public static Status of(State state) {
            return new Status(state, "", null);
        }
    }

    /**
     * How it stands at the moment.
     *
     * @param rows how many it has given
     * @param watermark its steps have given all results with an earlier event time
     * @param stateBytes an estimate, which may be a second old
     * @param backlogBytes an estimate of the input and the results that wait for it
     */
    record Figures(long rows, long watermark, long stateBytes, long backlogBytes, Load load) {}

    /**
     * One step of its plan.
     *
     * @param depth how many steps lie between it and the result. Its inputs follow it, one deeper
     * @param repeated whether it was listed before, with its inputs
     * @param rows how many it has given since this process started it
     */
    record Step(int depth, String kind, String details, String bundle, boolean repeated, long rows) {}

    /**
     * How it has fared in about the last second. A finite input has no rate and no latency.
     *
     * @param rowsPerSecond the rows that it has taken from live streams, shed or not
     * @param latencyMillis the longest that a row has taken, from entering the process to passing the query's steps
     * @param shed all the rows that it has gone without so far, by its own shedder or that of a stream
     * @param delivered the share of rows that its shedders have kept
     * @param utility from 0 to 1, by its QoS; with none, the share delivered
     * @param met whether its QoS is being met; null if it has none
     */
    record Load(
            double rowsPerSecond,
            double latencyMillis,
            long shed,
            double delivered,
            double utility,
            @Nullable Boolean met) {
        public static final Load NONE = new Load(0, 0, 0, 1, 1, null);
    }

    /** Ends a subscription. A call that is under way may still finish, and no other follows. */
    @ProviderType
    interface Subscription extends AutoCloseable {
        @Override
        void close();
    }

    /**
     * Gets a query's results. Calls come one at a time, on a thread of the engine's that may run other queries of the same job. A slow
     * listener holds those up, and once its backlog is full, the stream. One that throws fails the query.
     */
    @ConsumerType
    @FunctionalInterface
    interface Listener {
        /** The batch never changes, so it may be kept. */
        void rows(Batch rows);

        /** The query has nothing more at hand for now. */
        default void idle() {}

        /** The query was paused or suspended, or runs again. */
        default void changed(Status status) {}

        /** The query has reached a final state. It is the last call, on another thread if the query never ran or has hung. */
        default void finished(Status status) {}
    }
}

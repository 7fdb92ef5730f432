package weir.engine.runtime.query;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateWriter;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.store.SessionDataFolder;

/** Where a query's results and state are put: its sink and its data folder, either of which it may lack. */
final class QueryDestination {
    private final PlannedQuery planned;
    private final RuntimeEnvironment environment;
    private final DroppedRows dropped;
    private final @Nullable SessionDataFolder dataFolder;
    private volatile @Nullable SinkOutput sinkOutput;

    /** The same sink, if it keeps the results that wait. */
    private volatile @Nullable BufferedSinkOutput deferred;

    private volatile boolean leftToCheckpoint;
    private volatile boolean inherited;

    QueryDestination(PlannedQuery planned, RuntimeEnvironment environment, DroppedRows dropped) {
        this.environment = environment;
        this.planned = planned;
        this.dropped = dropped;
        dataFolder = environment.dataFolder().orElse(null);
        SinkDefinition sink = planned.sink();
        if (sink != null) {
            sinkOutput = dataFolder != null || planned.isLive()
                    ? defer(sink)
                    : new DirectSinkOutput(planned, environment, sink);
        }
    }

    private BufferedSinkOutput defer(SinkDefinition sink) {
        var made = new BufferedSinkOutput(
                planned,
                environment,
                sink,
                planned.isLive(),
                dataFolder == null ? null : dataFolder.requests(),
                dropped);
        sinkOutput = made;
        deferred = made;
        return made;
    }

    Optional<SinkOutput> sinkOutput() {
        return Optional.ofNullable(sinkOutput);
    }

    Optional<BufferedSinkOutput> deferred() {
        return Optional.ofNullable(deferred);
    }

    /** Why its sink waits for a connection, if it does. */
    Optional<String> trouble() {
        return sinkOutput().flatMap(sink -> sink.connection().trouble());
    }

    /** Why nothing can be written or stored, or else the empty text. */
    String obstacle() {
        return isSinkBlocked() ? requireNonNull(deferred).obstacle() : dataFolder == null ? "" : dataFolder.trouble();
    }

    boolean awaitsSink() {
        return trouble().isPresent() || isSinkBlocked();
    }

    private boolean isSinkBlocked() {
        return deferred != null && !deferred.obstacle().isEmpty();
    }

    boolean storeHoldsIntake() {
        return dataFolder != null && dataFolder.holdsIntake();
    }

    boolean holdsIntake(QueryStatistics statistics) {
        return storeHoldsIntake()
                || isSinkBlocked()
                || (deferred != null && deferred.isChoked(statistics.stateBytes()));
    }

    boolean isOwing() {
        return deferred != null && deferred.isOwing();
    }

    boolean isDue() {
        return deferred != null && deferred.isDue();
    }

    void leaveToCheckpoint() {
        leftToCheckpoint = true;
        deferred().ifPresent(BufferedSinkOutput::leaveToCheckpoint);
    }

    boolean isLeftToCheckpoint() {
        return leftToCheckpoint;
    }

    /** Whether a stop keeps its query's backlog from a sink for good. */
    boolean wouldLoseBacklog() {
        return sinkOutput != null && !leftToCheckpoint;
    }

    /** Takes over the results that wait for another's sink, which has been closed. Its own query has not begun. */
    void succeed(QueryDestination earlier) {
        inherited = true;
        BufferedSinkOutput own = deferred;
        requireNonNull(earlier.deferred).handTo(own != null ? own : defer(requireNonNull(planned.sink())));
    }

    /** Whether it has a live query's results, its own or a forerunner's, which must not be made again. */
    boolean hasLiveResults() {
        return planned.isLive() || inherited;
    }

    /** Gives what is to be run once that is durable. */
    Runnable save(StateWriter out, StateWriter droppedOut) {
        BufferedSinkOutput sink = deferred;
        if (sink == null) {
            dropped.save(droppedOut);
            return () -> {};
        }
        synchronized (sink.commits()) {
            dropped.save(droppedOut);
            return sink.save(out);
        }
    }
}

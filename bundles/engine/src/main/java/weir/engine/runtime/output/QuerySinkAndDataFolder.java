package weir.engine.runtime.output;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateWriter;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.store.SessionDataFolder;

/** Where a query's results and state are put: its sink and its data folder, either of which it may lack. */
public final class QuerySinkAndDataFolder {
    private final PlannedQuery planned;
    private final RuntimeEnvironment environment;
    private final DroppedRowRecorder dropped;
    private final @Nullable SessionDataFolder dataFolder;
    private volatile @Nullable SinkOutput sinkOutput;

    /** The same sink, if it keeps the results that wait. */
    private volatile @Nullable BufferedSinkOutput deferred;

    private volatile boolean leftToCheckpoint;
    private volatile boolean inherited;

    public QuerySinkAndDataFolder(PlannedQuery planned, RuntimeEnvironment environment, DroppedRowRecorder dropped) {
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

    public Optional<SinkOutput> sinkOutput() {
        return Optional.ofNullable(sinkOutput);
    }

    public Optional<BufferedSinkOutput> deferred() {
        return Optional.ofNullable(deferred);
    }

    /** Why its sink waits for a connection, if it does. */
    public Optional<String> trouble() {
        return sinkOutput().flatMap(sink -> sink.connection().trouble());
    }

    /** Why nothing can be written or stored, or else the empty text. */
    public String obstacle() {
        return isSinkBlocked() ? requireNonNull(deferred).obstacle() : dataFolder == null ? "" : dataFolder.trouble();
    }

    public boolean awaitsSink() {
        return trouble().isPresent() || isSinkBlocked();
    }

    private boolean isSinkBlocked() {
        return deferred != null && !deferred.obstacle().isEmpty();
    }

    public boolean storeHoldsIntake() {
        return dataFolder != null && dataFolder.holdsIntake();
    }

    public boolean holdsIntake(LongSupplier stateBytes) {
        return storeHoldsIntake()
                || isSinkBlocked()
                || (deferred != null && deferred.isBackedUp(stateBytes.getAsLong()));
    }

    public boolean isOwing() {
        return deferred != null && deferred.isOwing();
    }

    /** Has the results that wait written as soon as can be. */
    public void hurry() {
        deferred().ifPresent(BufferedSinkOutput::hurry);
    }

    public void discardLiveResults() {
        if (hasLiveResults()) {
            deferred().ifPresent(BufferedSinkOutput::discard);
        }
    }

    public boolean isDue() {
        return deferred != null && deferred.isDue();
    }

    public void leaveToCheckpoint() {
        leftToCheckpoint = true;
        deferred().ifPresent(BufferedSinkOutput::leaveToCheckpoint);
    }

    public boolean isLeftToCheckpoint() {
        return leftToCheckpoint;
    }

    /** Whether a stop keeps its query's backlog from a sink for good. */
    public boolean wouldLoseBacklog() {
        return sinkOutput != null && !leftToCheckpoint;
    }

    /** Takes over the results that wait for another's sink, which has been closed. Its own query has not begun. */
    public void succeed(QuerySinkAndDataFolder earlier) {
        inherited = true;
        BufferedSinkOutput own = deferred;
        requireNonNull(earlier.deferred).handTo(own != null ? own : defer(requireNonNull(planned.sink())));
    }

    /** Whether it has a live query's results, its own or a predecessor's, which must not be made again. */
    public boolean hasLiveResults() {
        return planned.isLive() || inherited;
    }

    /** Gives what is to be run once that is durable. */
    public Runnable save(StateWriter out, StateWriter droppedOut, Consumer<String> fileNames) {
        BufferedSinkOutput sink = deferred;
        if (sink == null) {
            dropped.save(droppedOut);
            return () -> {};
        }
        synchronized (sink.commits()) {
            dropped.save(droppedOut);
            return sink.save(out, fileNames);
        }
    }
}

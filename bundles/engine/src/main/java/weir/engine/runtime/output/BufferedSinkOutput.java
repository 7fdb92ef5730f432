package weir.engine.runtime.output;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.sink.PendingSinkCommits;
import weir.engine.runtime.sink.SinkColumns;
import weir.engine.runtime.sink.SinkConnection;
import weir.engine.runtime.sink.SinkLock;
import weir.engine.runtime.sink.SinkRefusedRow;
import weir.engine.runtime.sink.SinkWriter;
import weir.engine.runtime.store.CheckpointRequests;
import weir.engine.runtime.store.DurableFileOperations;

/**
 * Keeps results until the sink has committed them, so that the very same rows can be given again, or to another sink. With
 * checkpoints, the sink gets a result only once one holds it.
 */
public final class BufferedSinkOutput implements SinkOutput {
    private static final long LEAST_BACKED_UP_BYTES = 16 << 20;

    private final PlannedQuery query;
    private final RuntimeEnvironment environment;
    private final SinkColumns columns;
    private final @Nullable CheckpointRequests requests;
    private final DroppedRowRecorder dropped;
    private final PendingSinkCommits commits;
    private final SinkLock access = new SinkLock();
    private final SinkRetryState retry = new SinkRetryState();
    private volatile SinkWriter writer;

    /** Has all its results, and those still to come. */
    private volatile @Nullable BufferedSinkOutput successor;

    private volatile boolean leftToCheckpoint;

    /** @param requests null if there are no checkpoints */
    BufferedSinkOutput(
            PlannedQuery query,
            RuntimeEnvironment environment,
            SinkDefinition definition,
            boolean live,
            @Nullable CheckpointRequests requests,
            DroppedRowRecorder dropped) {
        this.query = query;
        this.environment = environment;
        this.requests = requests;
        this.dropped = dropped;
        columns = SinkColumns.of(query);
        commits = new PendingSinkCommits(
                columns,
                this::count,
                environment.stateFiles().orElse(null),
                EngineSettings.maxState(query.environment().settings(), live));
        writer = writerFor(definition, live);
    }

    private SinkWriter writerFor(SinkDefinition definition, boolean live) {
        return new SinkWriter(new SinkConnection(definition, environment, live), commits, columns, requests);
    }

    @Override
    public SinkConnection connection() {
        return writer.connection();
    }

    PendingSinkCommits commits() {
        return commits;
    }

    public SinkWriter writer() {
        return writer;
    }

    @Override
    public void swapPlugins() throws IOException {
        use(SinkWriter::swapPlugins);
    }

    @Override
    public void write(Batch rows) {
        add(columns, rows);
    }

    /** Adds results that may have other columns than its query's, as an earlier version's do. */
    public synchronized void add(SinkColumns given, Batch rows) {
        BufferedSinkOutput next = successor;
        if (next != null) {
            next.add(given, rows);
        } else {
            commits.add(given, rows);
            raise(CheckpointRequests.Urgency.SOON);
        }
    }

    @Override
    public void idle(boolean lasting) {
        if (lasting && requests == null && retry.obstacle().isEmpty()) {
            commits.releaseAll();
        }
    }

    /** Whether {@link #deliver} has anything to do. */
    boolean isDue() {
        boolean isTime = retry.isDue();
        if (requests == null && isTime) {
            commits.releaseAll();
        }
        return (isTime || retry.obstacle().isEmpty()) && !access.isTaken() && writer.isDue();
    }

    /** Opens the sink, and commits what is durable. It may wait for long, and a checkpoint may be taken meanwhile. */
    public void deliver() throws IOException {
        use(current -> {
            long start = System.nanoTime();
            current.deliver();
            retry.delivered(start);
            if (!retry.obstacle().isEmpty() && !current.connection().isRecalled()) {
                tell(query.name() + " writes to " + name() + " again");
                retry.recovered();
            }
        });
    }

    @FunctionalInterface
    private interface SinkAction {
        void on(SinkWriter writer) throws IOException;
    }

    private void use(SinkAction work) throws IOException {
        if (!access.enter()) {
            return;
        }
        SinkWriter current = writer;
        try {
            work.on(current);
        } catch (IOException | RuntimeException failure) {
            SinkConnection failed = current.connection();
            if (!failed.isRecalled()) {
                if (failed.isGivenUp()
                        || !(DurableFileOperations.isFull(failure)
                                || (failed.isLive() && SinkRetryState.mayBeCured(failure)))) {
                    throw failure;
                }
                if (failed.isMade() && commits.bytes() == 0) {
                    // A sink that may not be opened at all is a mistake in the script, which no waiting cures.
                    failed.sink().check();
                }
                await(failure);
            }
            failed.abandon();
        } finally {
            access.leave();
        }
    }

    private void await(Exception failure) {
        String why = DurableFileOperations.isFull(failure)
                ? "the disk is full for " + name() + "; intake goes on when there is room"
                : String.valueOf(FailureMessages.explain(failure, title()).getMessage());
        if (retry.obstacle().isEmpty()) {
            tell(query.name() + " waits for its sink: " + why);
        }
        retry.failed(why);
    }

    /** Why nothing can be written, or else the empty text. Any thread may ask. */
    String obstacle() {
        return retry.obstacle();
    }

    /** Whether its query should wait for a checkpoint. One with much state waits later, so that checkpoints take their share and no more. */
    boolean isBackedUp(long stateBytes) {
        BufferedSinkOutput next = successor;
        if (next != null) {
            return next.isBackedUp(stateBytes);
        }
        boolean backedUp = commits.bytes() > Math.max(LEAST_BACKED_UP_BYTES, requests == null ? 0 : stateBytes);
        if (backedUp) {
            hurry();
        }
        return backedUp;
    }

    /** Whether results have yet to be delivered before its query may end. Any thread may ask. */
    boolean isOwing() {
        return !leftToCheckpoint && commits.bytes() > 0;
    }

    void hurry() {
        if (requests == null) {
            commits.releaseAll();
        } else if (commits.awaitsCheckpoint()) {
            raise(CheckpointRequests.Urgency.NOW);
        }
    }

    /** The last checkpoint has been written, and a later run will go on from there. */
    void leaveToCheckpoint() {
        leftToCheckpoint = true;
        writer.noteLastCheckpoint();
    }

    /** Closes the sink, so that another may be opened in its place. {@link #repoint} or {@link #handTo} must follow. */
    public void leaveFor(SinkDefinition next) {
        connection().recall();
        access.take();
        if (!writer.leaveFor(next)) {
            tell(name() + " cannot be asked whether its last commit stands, so if it now leads to another server,"
                    + " both may have those rows");
        }
        retry.reset();
    }

    public void repoint(SinkDefinition next) {
        writer = writerFor(next, true);
        access.giveBack();
        hurry();
    }

    synchronized void handTo(BufferedSinkOutput next) {
        next.commits.takeFrom(commits);
        next.writer.append();
        successor = next;
    }

    @Override
    public void finish() throws IOException {
        if (!leftToCheckpoint && !isOwing() && access.enter()) {
            try {
                writer.finish();
            } finally {
                access.leave();
            }
        }
    }

    /** A query that has failed keeps its results for a restart or a successor. */
    @Override
    public void close(Query.Status status) throws IOException {
        if (status.state() == Query.State.STOPPED) {
            discard();
        } else if (status.state() == Query.State.FAILED && requests == null && isOwing()) {
            tell(query.name() + " has failed with " + results(commits.rows()) + " not yet committed to " + name());
        }
        if (!access.isTaken()) {
            connection().close();
        }
    }

    /** Gives up the results that wait, unless a later run is to go on with them. */
    void discard() {
        synchronized (commits) {
            long rows = leftToCheckpoint ? 0 : commits.discard();
            if (rows > 0) {
                String why = query.name() + " was stopped before its last rows could be committed to " + name() + "; "
                        + results(rows) + " discarded";
                dropped.add(Loss.Reason.DISCARDED, rows, why, "");
                tell(why);
            }
        }
    }

    /** Gives what is to be run once that is durable. */
    Runnable save(StateWriter out, Consumer<String> fileNames) {
        out.writeBoolean(writer.appends());
        return commits.save(out, fileNames);
    }

    public void restore(StateReader in) {
        if (in.readBoolean()) {
            writer.append();
        }
        commits.restore(in);
    }

    private void count(SinkRefusedRow refusedRow) {
        dropped.add(Loss.Reason.REFUSED, 1, refusedRow.reason(), refusedRow.row());
        environment
                .warnings()
                .warn(
                        "rows that " + name() + " refused",
                        query.name() + " has set a row aside: " + refusedRow.reason());
    }

    private static String results(long count) {
        return count + (count == 1 ? " result" : " results");
    }

    private void raise(CheckpointRequests.Urgency urgency) {
        if (requests != null) {
            requests.raise(urgency);
        }
    }

    private void tell(String message) {
        environment.warnings().tell(message);
    }
}

package weir.engine.runtime.query;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.sink.PendingCommits;
import weir.engine.runtime.sink.RefusedRow;
import weir.engine.runtime.sink.SinkColumns;
import weir.engine.runtime.sink.SinkConnection;
import weir.engine.runtime.sink.SinkLock;
import weir.engine.runtime.sink.SinkWriter;
import weir.engine.runtime.store.CheckpointRequests;
import weir.engine.runtime.store.DurableFiles;

/**
 * Keeps results until the sink has committed them, so that the very same rows can be given again, or to another sink. With
 * checkpoints, the sink gets a result only once one holds it.
 */
final class BufferedSinkOutput implements SinkOutput {
    private static final long LEAST_CHOKING_BYTES = 16 << 20;
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** With no checkpoints and no lull, commits take about this part of the time. */
    private static final int PAUSE_PER_COST = 10;

    private final PlannedQuery query;
    private final RuntimeEnvironment environment;
    private final SinkColumns columns;
    private final @Nullable CheckpointRequests requests;
    private final DroppedRows dropped;
    private final PendingCommits commits;
    private final SinkLock access = new SinkLock();
    private volatile SinkWriter writer;

    /** Has all its results, and those still to come. */
    private volatile @Nullable BufferedSinkOutput successor;

    private volatile String obstacle = "";
    private volatile boolean leftToCheckpoint;
    private volatile long pause = FIRST_PAUSE_NANOS;
    private volatile long nextTry = System.nanoTime();

    /** @param requests null if there are no checkpoints */
    BufferedSinkOutput(
            PlannedQuery query,
            RuntimeEnvironment environment,
            SinkDefinition definition,
            boolean live,
            @Nullable CheckpointRequests requests,
            DroppedRows dropped) {
        this.query = query;
        this.environment = environment;
        this.requests = requests;
        this.dropped = dropped;
        columns = SinkColumns.of(query);
        commits = new PendingCommits(columns, this::count);
        writer = writerFor(definition, live);
    }

    private SinkWriter writerFor(SinkDefinition definition, boolean live) {
        return new SinkWriter(new SinkConnection(definition, environment, live), commits, columns, requests);
    }

    @Override
    public SinkConnection connection() {
        return writer.connection();
    }

    PendingCommits commits() {
        return commits;
    }

    SinkWriter writer() {
        return writer;
    }

    @Override
    public void refit() throws IOException {
        use(SinkWriter::refit);
    }

    @Override
    public void write(Batch rows) {
        add(columns, rows);
    }

    private synchronized void add(SinkColumns given, Batch rows) {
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
        if (lasting && requests == null && obstacle.isEmpty()) {
            commits.releaseAll();
        }
    }

    /** Whether {@link #deliver} has anything to do. */
    boolean isDue() {
        boolean isTime = System.nanoTime() - nextTry >= 0;
        if (requests == null && isTime) {
            commits.releaseAll();
        }
        return (isTime || obstacle.isEmpty()) && !access.isTaken() && writer.isDue();
    }

    /** Opens the sink, and commits what is durable. It may wait for long, and a checkpoint may be taken meanwhile. */
    void deliver() throws IOException {
        use(current -> {
            long start = System.nanoTime();
            current.deliver();
            long end = System.nanoTime();
            nextTry = end + Math.min(LONGEST_PAUSE_NANOS, PAUSE_PER_COST * (end - start));
            if (!obstacle.isEmpty() && !current.connection().isRecalled()) {
                tell(query.name() + " writes to " + name() + " again");
                obstacle = "";
                pause = FIRST_PAUSE_NANOS;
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
                if (failed.isGivenUp() || !(DurableFiles.isFull(failure) || (failed.isLive() && mayBeCured(failure)))) {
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

    /** Any other exception is a plug-in's mistake. */
    private static boolean mayBeCured(Exception failure) {
        return failure instanceof IOException
                || failure instanceof UncheckedIOException
                || failure instanceof RunException
                || failure instanceof ScriptException;
    }

    private void await(Exception failure) {
        String why = DurableFiles.isFull(failure)
                ? "the disk is full for " + name() + "; intake goes on when there is room"
                : String.valueOf(FailureMessages.explain(failure, title()).getMessage());
        if (obstacle.isEmpty()) {
            tell(query.name() + " waits for its sink: " + why);
        }
        obstacle = why;
        nextTry = System.nanoTime() + pause;
        pause = Math.min(LONGEST_PAUSE_NANOS, 2 * pause);
    }

    /** Why nothing can be written, or else the empty text. Any thread may ask. */
    String obstacle() {
        return obstacle;
    }

    /** Whether its query should wait for a checkpoint. One with much state waits later, so that checkpoints take their share and no more. */
    boolean isChoked(long stateBytes) {
        BufferedSinkOutput next = successor;
        if (next != null) {
            return next.isChoked(stateBytes);
        }
        boolean choked = commits.bytes() > Math.max(LEAST_CHOKING_BYTES, requests == null ? 0 : stateBytes);
        if (choked) {
            hurry();
        }
        return choked;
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
    void leaveFor(SinkDefinition next) {
        connection().recall();
        access.take();
        if (!writer.leaveFor(next)) {
            tell(name() + " cannot be asked whether its last commit stands, so if it now leads to another server,"
                    + " both may have those rows");
        }
        obstacle = "";
        pause = FIRST_PAUSE_NANOS;
        nextTry = System.nanoTime();
    }

    void repoint(SinkDefinition next) {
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
    Runnable save(StateWriter out) {
        out.writeBoolean(writer.appends());
        return commits.save(out);
    }

    void restore(StateReader in) {
        if (in.readBoolean()) {
            writer.append();
        }
        commits.restore(in);
    }

    private void count(RefusedRow refusedRow) {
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

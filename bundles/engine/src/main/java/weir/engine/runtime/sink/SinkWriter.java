package weir.engine.runtime.sink;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import weir.api.io.Sink;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.runtime.store.CheckpointRequests;

/**
 * Commits commit batches to the sink of one definition. It never lets the sink get to where the last checkpoint could not recover it from.
 * One thread at a time uses it.
 */
public final class SinkWriter {
    private static final long LOOK_MILLIS = 50;
    private static final long INQUIRY_SECONDS = 3;

    private final SinkConnection connection;
    private final PendingSinkCommits commits;
    private final SinkColumns own;
    private final boolean onCluster;
    private volatile @Nullable CheckpointRequests requests;
    private volatile boolean appends;
    private volatile boolean lastCheckpointWritten;

    /** What the sink was made for. */
    private SinkColumns columns;

    private boolean opened;

    /**
     * @param own the columns of the query's results from now on
     * @param requests null if there are no checkpoints to wait for
     */
    public SinkWriter(
            SinkConnection connection,
            PendingSinkCommits commits,
            SinkColumns own,
            @Nullable CheckpointRequests requests) {
        this.connection = connection;
        this.commits = commits;
        this.own = own;
        this.requests = requests;
        columns = own;
        onCluster = connection.environment().assignment().isPresent();
        appends = connection.isLive();
    }

    public SinkConnection connection() {
        return connection;
    }

    /** Whether a sink that it opens must keep the rows that are there. */
    public boolean appends() {
        return appends;
    }

    public void append() {
        appends = true;
    }

    /** Its query is not going to be in a checkpoint again. */
    public void stopWaitingForCheckpoints() {
        requests = null;
    }

    public void noteLastCheckpoint() {
        lastCheckpointWritten = true;
    }

    /** Makes the sink anew if its plug-ins have changed, or it was closed. */
    public void swapPlugins() throws IOException {
        if (!connection.binding().isCurrent()) {
            opened = false;
            columns = commits.nextColumns(own);
            var unused = connection.remake(columns);
        }
    }

    /** Whether {@link #deliver} has anything to do. */
    public boolean isDue() {
        return connection.binding().obstacle().isEmpty()
                && (commits.isDurable() || requests == null)
                && (!connection.isMade() || !opened || commits.first() != null);
    }

    /** Opens the sink, and commits what is durable. */
    public void deliver() throws IOException {
        swapPlugins();
        while (connection.isMade() && !connection.isRecalled() && (commits.isDurable() || requests == null)) {
            SinkCommitBatch commitBatch = commits.first();
            SinkPosition mark = commits.mark();
            if (!columns.equals(commits.nextColumns(own))) {
                connection.close();
                swapPlugins();
            } else if (mark != null && !mark.columns().equals(columns)) {
                commits.setMark(null);
                requireCheckpoint();
            } else if (!opened) {
                open(mark);
            } else if (commitBatch != null) {
                commit(commitBatch);
            } else {
                return;
            }
        }
    }

    /** A query with no result still makes its file. */
    public void finish() throws IOException {
        if (opened && connection.isMade()) {
            connection.sink().commit(connection.sink().prepare());
            appends = true;
        }
    }

    /**
     * Closes the sink, and leaves the commit batches fit for the sink of another definition or query.
     *
     * @return false if the first results may have reached this sink, and may reach the next as well
     */
    public boolean leaveFor(SinkDefinition next) {
        SinkDefinition last = connection.definition();
        connection.abandon();
        SinkPosition mark = commits.mark();
        commits.requireCheckpoint();
        if (mark == null) {
            return true;
        }
        boolean stays = last.isWrittenAs(next);
        boolean inDoubt = commits.first() != null && !mark.prepared().isEmpty();
        // A file that a crash has left is cut back and gets its ending.
        if (!mark.foreign() && (last.isFile() ? inDoubt || !opened : inDoubt && !stays) && inquire(mark)) {
            inDoubt = false;
        }
        if (stays) {
            return true;
        }
        boolean mayTell = inDoubt && last.transport().equalsIgnoreCase(next.transport());
        commits.setMark(mayTell ? new SinkPosition(mark.prepared(), mark.columns(), true) : null);
        return !inDoubt;
    }

    /** Asks the sink once, and not for long, which commits stand. */
    private boolean inquire(SinkPosition mark) {
        record Answer(int standing, SinkPosition mark) {}
        var last = new SinkConnection(connection.definition(), connection.environment(), connection.isLive());
        last.giveUp();
        var inquiry = new FutureTask<>(() -> {
            try {
                var unused = last.remake(mark.columns());
                int standing = recover(last.sink(), mark);
                return new Answer(standing, new SinkPosition(last.sink().prepare(), mark.columns()));
            } finally {
                last.abandon();
            }
        });
        var thread = new Thread(inquiry, "weir-sink-inquiry");
        thread.setDaemon(true);
        thread.start();
        try {
            Answer answer = inquiry.get(INQUIRY_SECONDS, TimeUnit.SECONDS);
            commits.skip(answer.standing);
            commits.setMark(answer.mark);
            return true;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException | TimeoutException unreachable) {
            return false;
        } finally {
            inquiry.cancel(true);
        }
    }

    private void open(@Nullable SinkPosition mark) throws IOException {
        Sink sink = connection.sink();
        if (!onCluster) {
            connection.endpoint().rememberIn(this::remember);
        }
        int standing = 0;
        if (mark != null) {
            standing = recover(sink, mark);
        } else if (appends) {
            sink.reopen();
        } else {
            sink.open();
        }
        byte[] prepared = sink.prepare();
        synchronized (commits) {
            commits.skip(standing);
            commits.setMark(new SinkPosition(prepared, columns));
        }
        opened = true;
        // A cluster opens a sink before it saves any rows for it, and a job that has ended takes no further checkpoint.
        if (!onCluster
                && (mark == null || !Arrays.equals(prepared, mark.prepared().array()))) {
            requireCheckpoint();
        }
    }

    private int recover(Sink sink, SinkPosition mark) throws IOException {
        byte[] prepared = mark.prepared().array();
        if (mark.foreign()) {
            return sink.takeOver(prepared);
        }
        if (connection.isLive() && !onCluster && commits.first() == null) {
            sink.resume(prepared);
            return 0;
        }
        return sink.recover(prepared);
    }

    private void commit(SinkCommitBatch commitBatch) throws IOException {
        Sink sink = connection.sink();
        var write = new SinkCommitAttempt(
                commits, commitBatch, connection, connection.environment().zone());
        List<SinkRefusedRow> refusedRows = write.run();
        byte[] prepared = sink.prepare();
        // After a crash, a commit that stands is not written again, so only a checkpoint can tell what it left out.
        if (commits.noteRefusals(commitBatch, refusedRows) && prepared.length > 0 && !onCluster) {
            requireCheckpoint();
            awaitCheckpoint();
        }
        sink.commit(prepared);
        appends = true;
        commits.committed(commitBatch, new SinkPosition(prepared, columns), write.refusedInSuccession());
        // A sink does not count a commit with no rows, and would take the next one for it.
        if (!write.hasTakenAny() && prepared.length > 0 && !onCluster) {
            requireCheckpoint();
        }
    }

    private void remember(byte[] prepared) throws InterruptedIOException {
        commits.setMark(new SinkPosition(prepared, columns));
        requireCheckpoint();
        awaitCheckpoint();
    }

    private void requireCheckpoint() {
        CheckpointRequests checkpoints = requests;
        if (checkpoints != null) {
            commits.requireCheckpoint();
            checkpoints.raise(CheckpointRequests.Urgency.NOW);
        }
    }

    private void awaitCheckpoint() throws InterruptedIOException {
        try {
            while (requests != null && !commits.awaitDurable(LOOK_MILLIS)) {
                if (connection.isRecalled() || lastCheckpointWritten) {
                    throw new InterruptedException();
                }
            }
        } catch (InterruptedException stopped) {
            throw new InterruptedIOException("it was stopped while it waited for a checkpoint");
        }
    }
}

package weir.engine.runtime.query;

import java.io.IOException;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.source.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.FailureMessages;
import weir.engine.runtime.store.CheckpointRequests;

/** A sink on a cluster, where the host says when a checkpoint stands. */
public final class ClusterSinkWriter {
    private static final long RETRY_MILLIS = 2000;

    private final BufferedSinkOutput sinking;
    private boolean wanted;

    /** @param lazy whether it is one of many, and so is opened only once it has a row */
    public ClusterSinkWriter(PlannedQuery query, SinkDefinition definition, boolean live, boolean lazy) {
        sinking = new BufferedSinkOutput(query, definition, live, new CheckpointRequests(), new DroppedRows());
        wanted = !lazy;
    }

    /** Opens it, and commits what a restored state has yet to. */
    public void open() {
        deliver();
    }

    public void write(Batch rows) {
        if (!wanted) {
            // The next checkpoint must hold where it stood before its first commit.
            wanted = true;
            deliver();
        }
        sinking.write(rows);
    }

    /** Gives what commits the rows so far, to be run once that state is durable. */
    public Runnable save(StateWriter out) {
        out.writeBoolean(wanted);
        Runnable release = sinking.save(out);
        return () -> {
            release.run();
            deliver();
        };
    }

    /** @param committed whether the rows that the state holds are known to have reached the sink */
    public void restore(StateReader in, boolean committed) {
        wanted = in.readBoolean();
        sinking.restore(in);
        if (committed) {
            sinking.parcels().forgetDelivered();
        }
    }

    /** Makes a file even if there was no result. It does nothing while rows are yet to be committed. */
    public void finish() {
        if (!sinking.isOwing()) {
            attempt(QueryOutput::finish);
        }
    }

    public void close() {
        attempt(outlet -> outlet.close(Query.Status.of(Query.State.ENDED)));
    }

    private void deliver() {
        if (wanted) {
            attempt(outlet -> sinking.deliver());
            while (sinking.connection().isLive() && !sinking.obstacle().isEmpty()) {
                attempt(outlet -> retry());
            }
            String obstacle = sinking.obstacle().isEmpty()
                    ? sinking.connection().fitting().obstacle()
                    : "the disk is full for " + sinking.name();
            if (!obstacle.isEmpty()) {
                throw new RunException(obstacle);
            }
        }
    }

    private void retry() throws IOException {
        try {
            Thread.sleep(RETRY_MILLIS);
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
            throw new RunException(sinking.obstacle(), cancelled);
        }
        sinking.deliver();
    }

    private void attempt(QueryOutputs.Call call) {
        try {
            call.on(sinking);
        } catch (IOException | RuntimeException failure) {
            throw FailureMessages.explain(failure, sinking.title());
        }
    }
}

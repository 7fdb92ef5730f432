package weir.engine.runtime.output;

import java.io.IOException;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.store.CheckpointRequests;

/** A sink on a cluster, where the host says when a checkpoint stands. */
public final class ClusterSinkWriter {
    private static final long RETRY_MILLIS = 2000;

    private final BufferedSinkOutput sinkOutput;
    private boolean wanted;

    /** @param lazy whether it is one of many, and so is opened only once it has a row */
    public ClusterSinkWriter(
            PlannedQuery query, RuntimeEnvironment environment, SinkDefinition definition, boolean live, boolean lazy) {
        sinkOutput = new BufferedSinkOutput(
                query, environment, definition, live, new CheckpointRequests(), new DroppedRowRecorder());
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
        sinkOutput.write(rows);
    }

    /** Gives what commits the rows so far, to be run once that state is durable. */
    public Runnable save(StateWriter out) {
        out.writeBoolean(wanted);
        Runnable release = sinkOutput.save(out, noFile -> {});
        return () -> {
            release.run();
            deliver();
        };
    }

    /** @param committed whether the rows that the state holds are known to have reached the sink */
    public void restore(StateReader in, boolean committed) {
        wanted = in.readBoolean();
        sinkOutput.restore(in);
        if (committed) {
            sinkOutput.commits().forgetDelivered();
        }
    }

    /** Makes a file even if there was no result. It does nothing while rows are yet to be committed. */
    public void finish() {
        if (!sinkOutput.isOwing()) {
            attempt(QueryOutput::finish);
        }
    }

    public void close() {
        attempt(queryOutput -> queryOutput.close(Query.Status.of(Query.State.ENDED)));
    }

    private void deliver() {
        if (wanted) {
            attempt(queryOutput -> sinkOutput.deliver());
            while (sinkOutput.connection().isLive() && !sinkOutput.obstacle().isEmpty()) {
                attempt(queryOutput -> retry());
            }
            String obstacle = sinkOutput.obstacle().isEmpty()
                    ? sinkOutput.connection().binding().obstacle()
                    : "the disk is full for " + sinkOutput.name();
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
            throw new RunException(sinkOutput.obstacle(), cancelled);
        }
        sinkOutput.deliver();
    }

    private void attempt(QueryOutputs.OutputCall call) {
        try {
            call.on(sinkOutput);
        } catch (IOException | RuntimeException failure) {
            throw FailureMessages.explain(failure, sinkOutput.title());
        }
    }
}

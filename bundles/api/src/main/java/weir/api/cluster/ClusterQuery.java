package weir.api.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.engine.Job;
import weir.api.problem.RunException;

/**
 * One query as its submitter sees it. Readers feed stage 1, and each stage feeds later ones. Results that go to no sink come back
 * here, and reach the query's listeners. One thread at a time uses it.
 */
@ProviderType
public interface ClusterQuery {
    /** Its plan, with the exchanges between tasks and the place where each step runs. */
    String explain();

    /** How many stages of {@link StageTask}s follow the readers. */
    int stages();

    /** The name under which the host keeps the state of a stage, or with 0 that of the readers. It never changes for a job that goes on. */
    String stageId(int stage);

    /** A short digest of the query, which is the same whatever the optimiser makes of it. It has no comma. */
    String fingerprint();

    /** What the host must save with its state, for {@link ClusterPlanner#resume}. It has no comma, and no option of a source or a sink. */
    String savedPlan();

    /** The milliseconds between two checkpoints that its settings ask for. */
    long checkpointInterval();

    /**
     * All that its tasks need but for the bundles and the streams: its plan, its settings and the rows of its tables. It may hold secrets.
     *
     * @throws RunException if a table cannot be read
     */
    byte[] blueprint();

    /**
     * The first state of each {@link ReaderTask}. There are no more for a stream than there are shards.
     *
     * @throws RunException if a source cannot tell how it divides
     */
    List<byte[]> readers();

    /**
     * Takes a message for {@link MessageChannel#SUBMITTER}. One that comes again after a restart repeats its results, and nothing else.
     *
     * @return false once the query is no longer wanted, as when its results cannot be written
     */
    boolean receive(byte[] message);

    /** Ends the query, or fails it. */
    void end(@Nullable RunException failure);

    /** What its tables, and its streams that have ended, took in. */
    List<Job.Intake> intakes();
}

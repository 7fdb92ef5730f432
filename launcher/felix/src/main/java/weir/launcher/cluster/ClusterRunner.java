package weir.launcher.cluster;

import java.util.List;
import weir.api.engine.Job;

/** Runs queries on a cluster. It is found by {@link java.util.ServiceLoader}. */
public interface ClusterRunner {
    /** The file by which a cluster's data folder is known. */
    String NOTE = "flink.properties";

    /**
     * @throws ScriptException if a query cannot run there, or the submission makes no sense
     * @throws RunException if the cluster cannot be reached, or an input not be read
     */
    ClusterRun start(ClusterSubmission submission);

    /** Queries that have been submitted. */
    interface ClusterRun extends AutoCloseable {
        /** Passes on their results until they are over, and gives what their inputs took in. A failure shows in their status. */
        List<Job.Intake> await();

        /** Stops them, with a savepoint if they have a data folder. Any thread may call it. */
        @Override
        default void close() {}
    }
}

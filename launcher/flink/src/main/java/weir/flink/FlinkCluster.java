package weir.flink;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;
import weir.launcher.cluster.ClusterSubmission;

/** Where a job is sent. */
interface FlinkCluster extends AutoCloseable {
    /**
     * How many tasks it can run side by side.
     *
     * @param wanted null to leave that to it
     * @throws RunException if it has not so many
     */
    int parallelism(@Nullable Integer wanted, String jobName);

    /** The settings that send a job there, with all that its tasks need. */
    Configuration prepare(String job, ClusterSubmission submission, int parallelism, Path scratch) throws IOException;

    /** Tells users what they should know of a job that has been submitted, until it is closed. */
    default void follow(JobID job, int parallelism, Consumer<String> messages) {}

    @Override
    void close();
}

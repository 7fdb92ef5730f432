package weir.flink;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.collect.CollectResultIterator;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import weir.api.problem.RunException;
import weir.flink.task.FlinkVersion;
import weir.launcher.cluster.ClusterRunner;
import weir.launcher.cluster.ClusterSubmission;

/** Submits queries to Flink as one job. */
public final class FlinkRunner implements ClusterRunner {
    private static final Map<String, String> SETTINGS = Map.of(
            "pipeline.object-reuse", "true",
            "execution.runtime-mode", "STREAMING",
            "execution.buffer-timeout.interval", "10 ms",
            "state.backend.type", "hashmap");

    @Override
    public ClusterRunner.ClusterRun start(ClusterSubmission submission) {
        FlinkVersion.checkOwn("the Flink in Weir's Flink part", "unpack weir-flink-VERSION.zip into an empty folder");
        try {
            var recovery = new RecoverySettings(submission);
            if (recovery.isFinished()) {
                submission
                        .messages()
                        .accept(submission.name() + ": has run to its end already; remove " + submission.data()
                                + " to run it again");
                return List::of;
            }
            submission.planner().checkSinks(submission.queries());
            return submit(submission, recovery);
        } catch (IOException failure) {
            throw new RunException("cannot prepare the job for Flink: " + failure, failure);
        }
    }

    private static RunningFlinkJob submit(ClusterSubmission submission, RecoverySettings recovery) throws IOException {
        String job = recovery.job();
        String name = submission.name()
                + recovery.data().map(data -> " in " + data.path()).orElse(" (" + job + ")");
        InetSocketAddress address = submission.target().address();
        FlinkCluster cluster = address == null ? new EmbeddedCluster() : new RemoteCluster(address);
        int parallelism = Math.min(
                recovery.shards(), cluster.parallelism(submission.target().parallelism(), name));
        FlinkDataFolder data = recovery.data().orElse(null);
        FileChannel lock = data == null ? null : data.lock(address == null);
        if (recovery.origin() != null) {
            submission.messages().accept(submission.name() + ": going on from " + recovery.origin());
        }
        Path scratch = Files.createTempDirectory("weir-flink-");
        Runnable cleanUp = () -> {
            cluster.close();
            IOUtils.closeQuietly(lock);
            FileUtils.deleteDirectoryQuietly(scratch.toFile());
        };
        try {
            Configuration settings = cluster.prepare(job, submission, parallelism, scratch);
            Stream.of(SETTINGS, recovery.settings()).map(Configuration::fromMap).forEach(settings::addAll);
            var flink = new StreamExecutionEnvironment(settings)
                    .setParallelism(parallelism)
                    .setMaxParallelism(recovery.shards());
            CollectResultIterator<byte[]> fetched = FlinkJobBuilder.build(flink, submission.queries(), recovery);
            recovery.noteStart();
            JobClient client = flink.executeAsync(name);
            fetched.setJobClient(client);
            cluster.follow(
                    client.getJobID(),
                    parallelism,
                    message -> submission.messages().accept(submission.name() + ": " + message));
            return new RunningFlinkJob(client, fetched, recovery, submission.messages(), cleanUp);
        } catch (Exception failure) {
            cleanUp.run();
            throw FlinkErrorMessages.explain(failure, recovery.origin());
        }
    }
}

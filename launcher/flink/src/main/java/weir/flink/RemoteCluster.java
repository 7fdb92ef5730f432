package weir.flink;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.PipelineOptions;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;
import weir.flink.task.FlinkVersion;
import weir.flink.task.JobBundlesJar;
import weir.launcher.cluster.ClusterSubmission;

/** A session cluster that somebody else runs. */
final class RemoteCluster implements FlinkCluster {
    private static final long PATIENCE_SECONDS = 20;

    private final String title;
    private final Configuration settings;
    private @Nullable Thread watcher;

    /** Flink's own {@code FLINK_CONF_DIR} gives further settings, such as those for TLS. */
    RemoteCluster(InetSocketAddress address) {
        title = "Flink at " + address.getHostString() + ":" + address.getPort();
        settings = GlobalConfiguration.loadConfiguration();
        settings.addAll(Configuration.fromMap(Map.of(
                "execution.target", "remote",
                "rest.address", address.getHostString(),
                "rest.port", Integer.toString(address.getPort()))));
    }

    @Override
    public int parallelism(@Nullable Integer wanted, String jobName) {
        var once = new Configuration(settings);
        once.setString("rest.retry.max-attempts", "0");
        int free;
        boolean isRunning;
        try (var client = new RestClusterClient<>(once, title)) {
            var overview = client.getClusterOverview().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
            FlinkVersion.check(overview.getVersion(), title, "name a cluster of that version");
            free = overview.getNumSlotsAvailable();
            isRunning = client.listJobs().get(PATIENCE_SECONDS, TimeUnit.SECONDS).stream()
                    .anyMatch(job -> job.getJobName().equals(jobName)
                            && !job.getJobState().isGloballyTerminalState());
        } catch (RunException otherVersion) {
            throw otherVersion;
        } catch (Exception failure) {
            throw new RunException(
                    "cannot reach " + title + " (" + FlinkErrorMessages.rootOf(failure)
                            + "); name the host and port of its REST endpoint",
                    failure);
        }
        if (isRunning) {
            throw new RunException(title + " still runs " + jobName + "; stop that job there first");
        }
        if (free < (wanted == null ? 1 : wanted)) {
            throw new RunException(title + " has " + free + " free slots; add task managers"
                    + (free > 0 ? ", or lower --parallelism" : ""));
        }
        return wanted == null ? free : wanted;
    }

    @Override
    public Configuration prepare(String job, ClusterSubmission submission, int parallelism, Path scratch)
            throws IOException {
        Path bundlesJar = scratch.resolve("weir-cargo.jar");
        JobBundlesJar.pack(submission.distribution(), submission.bundles(), bundlesJar);
        var jars = new ArrayList<>(List.of(
                bundlesJar.toUri().toString(),
                RemoteCluster.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()));
        try (Stream<Path> libraries =
                Files.list(submission.distribution().home().resolve("lib"))) {
            libraries.forEach(jar -> jars.add(jar.toUri().toString()));
        }
        return new Configuration(settings).set(PipelineOptions.JARS, jars);
    }

    @Override
    public void follow(JobID job, int parallelism, Consumer<String> messages) {
        messages.accept("runs as the job " + job + " with a parallelism of " + parallelism);
        watcher = new Thread(new RestartReporter(settings, job, messages), "weir-restarts");
        watcher.setDaemon(true);
        watcher.start();
    }

    @Override
    public void close() {
        if (watcher != null) {
            watcher.interrupt();
        }
    }
}

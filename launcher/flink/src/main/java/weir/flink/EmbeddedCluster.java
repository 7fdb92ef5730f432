package weir.flink;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;
import weir.flink.task.JobEngineRegistry;
import weir.launcher.cluster.ClusterSubmission;

/** Flink's own small cluster in this process, on loopback. If a task fails there, so has the machine, and nothing is restarted. */
final class EmbeddedCluster implements FlinkCluster {
    private String lent = "";

    @Override
    public int parallelism(@Nullable Integer wanted, String jobName) {
        return wanted == null ? Runtime.getRuntime().availableProcessors() : wanted;
    }

    @Override
    public Configuration prepare(String job, ClusterSubmission submission, int parallelism, Path scratch) {
        JobEngineRegistry.lend(job, submission.planner());
        lent = job;
        var settings = new HashMap<>(Map.of(
                "execution.target",
                "local",
                "execution.attached",
                "true",
                "restart-strategy.type",
                "none",
                "execution.checkpointing.dir",
                scratch.toUri().toString(),
                "io.tmp.dirs",
                scratch.toString(),
                "web.tmpdir",
                scratch.toString(),
                "taskmanager.numberOfTaskSlots",
                Integer.toString(parallelism),
                "taskmanager.memory.managed.size",
                "1 mb",
                "rest.bind-port",
                "0"));
        // Accumulators come with heartbeats, and no task is given up for want of one.
        settings.put("heartbeat.interval", "1 s");
        settings.put("heartbeat.timeout", "1 d");
        // Every task has a channel to every task of the next stage.
        String network =
                Math.max(64, parallelism * parallelism * submission.queries().size()) + " mb";
        Stream.of("taskmanager.memory.network.min", "taskmanager.memory.network.max")
                .forEach(key -> settings.put(key, network));
        Stream.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")
                .forEach(key -> settings.put(key, "localhost"));
        return Configuration.fromMap(settings);
    }

    @Override
    public void close() {
        JobEngineRegistry.release(lent);
    }
}

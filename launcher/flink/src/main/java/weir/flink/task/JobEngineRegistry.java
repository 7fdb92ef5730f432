package weir.flink.task;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import weir.api.cluster.ClusterPlanner;
import weir.launcher.felix.EmbeddedWeir;
import weir.launcher.felix.WeirInstallationFolder;

/**
 * The engine of each job in this process. Flink hands its tasks only what can be serialised, so they meet here: the first starts a
 * Felix with the job's bundles, and the last stops it.
 */
public final class JobEngineRegistry {
    private static final Map<String, SharedEngine> BY_JOB = new HashMap<>();

    private static final class SharedEngine {
        final ClusterPlanner planner;
        final Runnable stop;
        int users;

        SharedEngine(ClusterPlanner planner, Runnable stop) {
            this.planner = planner;
            this.stop = stop;
        }
    }

    private JobEngineRegistry() {}

    /** Has the tasks of an embedded cluster use the submitter's engine, until that is released. */
    public static synchronized void lend(String job, ClusterPlanner planner) {
        var engine = new SharedEngine(planner, () -> {});
        engine.users++;
        BY_JOB.put(job, engine);
    }

    static synchronized ClusterPlanner acquire(String job) {
        SharedEngine engine = BY_JOB.computeIfAbsent(job, first -> start());
        engine.users++;
        return engine.planner;
    }

    public static synchronized void release(String job) {
        SharedEngine engine = BY_JOB.get(job);
        if (engine != null && --engine.users == 0) {
            BY_JOB.remove(job);
            engine.stop.run();
        }
    }

    private static SharedEngine start() {
        TaskConfiguration.guarded(
                () -> FlinkVersion.checkOwn("the Flink of a task manager", "give them all that version"));
        try {
            Path folder = Files.createTempDirectory("weir-bundles-");
            var closing = new ArrayDeque<Runnable>(List.of(() -> FileUtils.deleteDirectoryQuietly(folder.toFile())));
            try {
                WeirInstallationFolder distribution =
                        JobBundlesJar.unpack(JobEngineRegistry.class.getClassLoader(), folder);
                // Felix would put its own handlers of URLs into the whole process, where they would outlive the job.
                var weir = new EmbeddedWeir(distribution, Map.of("felix.service.urlhandlers", "false"));
                closing.push(weir::close);
                weir.install(distribution.engineBundles());
                return new SharedEngine(weir.service(ClusterPlanner.class), () -> closing.forEach(Runnable::run));
            } catch (IOException | RuntimeException failure) {
                closing.forEach(Runnable::run);
                throw failure;
            }
        } catch (IOException failure) {
            throw new UncheckedIOException("cannot unpack the job's bundles", failure);
        }
    }
}

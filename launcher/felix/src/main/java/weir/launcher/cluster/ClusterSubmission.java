package weir.launcher.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.ClusterPlanner;
import weir.api.engine.Query;
import weir.launcher.felix.WeirInstallationFolder;

/**
 * Queries that are planned and not started, and where they are to run.
 *
 * @param bundles those that were installed beside the distribution's
 * @param data the folder for checkpoints and savepoints
 * @param messages takes what users should be told
 */
public record ClusterSubmission(
        String name,
        List<Query> queries,
        ClusterPlanner planner,
        WeirInstallationFolder distribution,
        List<Path> bundles,
        ClusterTargetSettings target,
        @Nullable Path data,
        Consumer<String> messages) {}

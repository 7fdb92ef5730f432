package weir.launcher.cluster;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said of the cluster. All of it may be left out.
 *
 * @param address of the cluster's REST endpoint; with none, one is started in this process
 * @param savepoint to go on from, as a path or a URI
 */
public record ClusterTargetSettings(
        @Nullable InetSocketAddress address,
        @Nullable Integer parallelism,
        @Nullable Integer shards,
        @Nullable String savepoint) {
    /** It divides evenly among 1, 2, 3, 4, 6 and 12 tasks. */
    private static final int USUAL_SHARDS = 12;

    /** The shards that were asked for, or else enough for the parallelism. */
    public int shardsOrUsual() {
        if (shards != null) {
            return shards;
        }
        return parallelism == null ? USUAL_SHARDS : Math.max(USUAL_SHARDS, parallelism);
    }
}

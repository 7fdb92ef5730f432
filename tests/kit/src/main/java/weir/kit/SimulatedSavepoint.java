package weir.kit;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A query that was stopped partway on a simulated cluster.
 *
 * @param plan as {@link weir.api.cluster.ClusterQuery#savedPlan}
 * @param readers their states; with none, it reads from the start
 * @param shardStates by stage and shard
 * @param rows the results that it had given
 */
public record SimulatedSavepoint(
        String plan,
        int shards,
        List<byte[]> readers,
        Map<List<Integer>, byte[]> shardStates,
        List<List<@Nullable Object>> rows) {}

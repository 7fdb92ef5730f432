package weir.launcher.cluster;

import java.util.ArrayList;
import java.util.List;
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterQuery;
import weir.api.engine.Query;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;

/** Lays out the queries of one job. */
public final class JobQueryClusterPlanner {
    private JobQueryClusterPlanner() {}

    /** @throws ScriptException that names all that cannot run on a cluster, in any of them */
    public static List<ClusterQuery> of(List<Query> queries, ClusterPlanner planner, int shards) {
        var clusterQueries = new ArrayList<ClusterQuery>();
        var problems = new ArrayList<Problem>();
        for (Query query : queries) {
            try {
                clusterQueries.add(planner.divide(query, shards));
            } catch (ScriptException refusal) {
                problems.addAll(refusal.problems());
            }
        }
        if (!problems.isEmpty()) {
            throw new ScriptException(problems);
        }
        return List.copyOf(clusterQueries);
    }
}

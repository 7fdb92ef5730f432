package weir.api.cluster;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.engine.Query;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** The engine's service to a cluster's host. Any thread may call it. */
@ProviderType
public interface ClusterPlanner {
    /**
     * Lays out a query whose job will not be started. It opens no stream.
     *
     * @param shards into how many parts keyed state is cut. It bounds the parallelism, and must stay the same across restores
     * @throws ScriptException that names all that cannot run on a cluster
     */
    ClusterQuery divide(Query query, int shards);

    /**
     * The queries of a job as they go on from saved state. Each has today's plan if the state fits that, and else the one that it was
     * saved with.
     *
     * @param queries as {@link #divide} gave them
     * @param savedPlans each one's {@link ClusterQuery#savedPlan} from that state. For a job that has ended, the fingerprints will do
     * @throws RunException if it is the state of other queries
     */
    List<ClusterQuery> resume(List<ClusterQuery> queries, List<String> savedPlans);

    /**
     * Checks what no task of a job can see for itself.
     *
     * @throws RunException if a sink of one of these queries would replace an input of one
     */
    void checkSinks(List<Query> queries);

    /** Opens a {@link ClusterQuery#blueprint} in a process that has the same bundles. */
    TaskFactory open(byte[] blueprint);
}

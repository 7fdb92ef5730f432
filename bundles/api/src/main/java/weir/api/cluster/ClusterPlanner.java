package weir.api.cluster;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.engine.Query;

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
     * Checks what no task of a job can see for itself.
     *
     * @throws RunException if a sink of one of these queries would replace an input of one
     */
    void checkSinks(List<Query> queries);

    /** Opens a {@link ClusterQuery#blueprint} in a process that has the same bundles. */
    TaskFactory open(byte[] blueprint);
}

package weir.engine.runtime.checkpoint;

import java.util.function.Supplier;
import java.util.stream.Stream;
import weir.api.engine.Query;
import weir.engine.planner.stored.StoredCatalog;
import weir.engine.runtime.graph.SavedQueryGraphState;
import weir.engine.runtime.query.CheckpointedPendingResults;
import weir.engine.runtime.subscription.CheckpointedStreamSubscription;

/**
 * A query in a checkpoint.
 *
 * @param taskThread the same for the queries that share a thread
 * @param nodes none if it has not begun or is over
 */
public record CheckpointedQuery(
        long id,
        StoredCatalog.StoredPlan storedPlan,
        boolean listed,
        Query.State state,
        String reason,
        CheckpointedPendingResults outputs,
        long taskThread,
        SavedQueryGraphState nodes) {
    /** Whether it has been replaced, and finishes its windows on its successor's thread. */
    boolean isFinishing() {
        return !listed && !state.isFinal();
    }

    Stream<CheckpointedStreamSubscription> subscriptions() {
        return nodes.nodes().values().stream()
                .flatMap(node -> Stream.ofNullable(node.subscription()))
                .map(Supplier::get);
    }
}

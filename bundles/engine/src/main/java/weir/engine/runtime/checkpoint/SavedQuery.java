package weir.engine.runtime.checkpoint;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import weir.api.engine.Query;
import weir.engine.planner.catalog.StoredCatalog;
import weir.engine.runtime.graph.SavedNode;
import weir.engine.runtime.query.SavedOutputs;
import weir.engine.runtime.subscription.SavedSubscription;

/**
 * A query in a checkpoint.
 *
 * @param lane the same for the queries that share a thread
 * @param nodes one for each step of its plan, in their order; none if it has not begun or is over
 */
record SavedQuery(
        long id,
        StoredCatalog.Planned planned,
        boolean listed,
        Query.State state,
        String reason,
        SavedOutputs outlets,
        long lane,
        List<SavedNode> nodes) {
    Stream<SavedSubscription> taps() {
        return nodes.stream().flatMap(node -> Stream.ofNullable(node.tap())).map(Supplier::get);
    }
}

package weir.engine.runtime.checkpoint;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.stored.StoredCatalog;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.task.TaskThread;

/** What a session has at one moment. Two are equal if nothing was defined, started, changed or dropped in between. */
public record SessionQueriesAndCatalog(Catalog catalog, List<QueryWithThread> items) {
    /**
     * @param taskThread null until it has been started
     * @param listed false once it has been dropped or replaced, while its last results are on their way
     */
    public record QueryWithThread(
            RunningQuery query,
            StoredCatalog.StoredPlan plan,
            @Nullable TaskThread taskThread,
            boolean listed) {}
}

package weir.engine.session;

import java.util.List;
import java.util.Map;
import weir.api.engine.Query;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.script.QueryReplanner;
import weir.engine.runtime.query.RunningQuery;

/** Gives a restored query with outdated labels today's labels, before it reads a row. */
final class OutdatedLabelUpgrade {
    private OutdatedLabelUpgrade() {}

    /** @param query one that is about to start */
    static void apply(Query query, QueryRegistry registry, Catalog catalog, SessionObservers observers) {
        List<QueryRegistry.RegisteredQuery> entries = registry.entries();
        for (QueryRegistry.RegisteredQuery entry : entries) {
            if (entry.query().equals(query) && entry.query().planned().isOutdated()) {
                List<PlannedQuery> peers = entries.stream()
                        .map(QueryRegistry.RegisteredQuery::query)
                        .filter(RunningQuery::isWanted)
                        .map(RunningQuery::planned)
                        .toList();
                registry.followSoon(
                        entry,
                        new QueryReplanner(catalog, QueryReplanner.ReplanCause.FILES, Map.of(), peers),
                        why -> observers.warn(query.name()
                                + " labels nothing COMPLETE, since its labels are of version 1.0 and cannot be planned again: "
                                + why + "; mend that and reload, or create the query again"));
            }
        }
    }
}

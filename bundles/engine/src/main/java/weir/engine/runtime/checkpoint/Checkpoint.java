package weir.engine.runtime.checkpoint;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.stored.StoredCatalog;
import weir.engine.runtime.subscription.CheckpointedLiveStreams;

/** All that a session needs to go on. */
public record Checkpoint(Catalog catalog, List<CheckpointedQuery> queries, CheckpointedLiveStreams streams) {
    StoredCatalog storedCatalog() {
        return new StoredCatalog(
                catalog, queries.stream().map(CheckpointedQuery::storedPlan).toList());
    }

    Set<String> attachments() {
        var names = new HashSet<String>();
        streams.publishers().forEach(publisher -> names.add(publisher.id()));
        streams.histories().forEach(history -> names.addAll(history.attachments()));
        for (CheckpointedQuery query : queries) {
            names.addAll(query.outputs().attachments());
            query.nodes().files().forEach(names::add);
            query.subscriptions().forEach(savedSubscription -> names.addAll(savedSubscription.attachments()));
        }
        return names;
    }
}

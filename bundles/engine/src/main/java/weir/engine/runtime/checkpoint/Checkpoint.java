package weir.engine.runtime.checkpoint;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.StoredCatalog;
import weir.engine.runtime.subscription.SavedStreams;

/** All that a session needs to go on. */
record Checkpoint(Catalog catalog, List<SavedQuery> queries, SavedStreams streams) {
    StoredCatalog storedCatalog() {
        return new StoredCatalog(
                catalog, queries.stream().map(SavedQuery::planned).toList());
    }

    Set<String> attachments() {
        var names = new HashSet<String>();
        streams.hubs().forEach(hub -> names.add(hub.id()));
        for (SavedQuery query : queries) {
            names.addAll(query.outlets().attachments());
            query.taps().forEach(tap -> names.addAll(tap.attachments()));
        }
        return names;
    }
}

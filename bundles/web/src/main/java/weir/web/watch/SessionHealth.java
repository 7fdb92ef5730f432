package weir.web.watch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import weir.api.engine.Query;

/** Whether all queries do their work. A connection that is retried gets a few seconds, so that a hiccup calls nobody out. */
final class SessionHealth {
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** When each query that waits for a connection was first seen to. */
    private Map<Query, Long> retrying = Map.of();

    /** Call it every second or so, since it times the retries by its own looks. */
    synchronized boolean look(List<Query> queries) {
        long now = System.nanoTime();
        var stillRetrying = new HashMap<Query, Long>();
        boolean well = true;
        for (Query query : queries) {
            Query.Status status = query.status();
            if (status.state() == Query.State.RUNNING && !status.reason().isEmpty()) {
                long since = retrying.getOrDefault(query, now);
                stillRetrying.put(query, since);
                well &= now - since < GRACE_NANOS;
            }
            well &= isOneOff(query)
                    || (status.state() != Query.State.FAILED && status.state() != Query.State.SUSPENDED);
        }
        retrying = stillRetrying;
        return well;
    }

    /** Whoever typed it has seen how it ended, and nothing else waits for it. */
    private static boolean isOneOff(Query query) {
        return !query.isNamed() && query.sink().isEmpty() && !query.isLive();
    }
}

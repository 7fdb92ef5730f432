package weir.engine.runtime.query;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import weir.api.engine.Query;
import weir.api.plan.Plan;
import weir.api.time.EventTime;
import weir.engine.runtime.context.PluginDependencyTracker;

/** What the running steps behind a query tell of themselves. Any thread may ask. */
public interface QueryStatistics {
    /** Those of a query that does not run. */
    QueryStatistics NONE = new QueryStatistics() {};

    default List<PluginDependencyTracker> bindings() {
        return List.of();
    }

    /** Why a source is not connected, if one is not. */
    default Optional<String> trouble() {
        return Optional.empty();
    }

    default long stateBytes() {
        return 0;
    }

    default long backlogBytes() {
        return 0;
    }

    default Query.Load load() {
        return Query.Load.NONE;
    }

    default long watermark() {
        return EventTime.BEGINNING;
    }

    /** How many rows each step has given. */
    default Map<Plan, Long> given() {
        return Map.of();
    }

    /** The figures that outlast the steps. */
    default QueryStatistics remains() {
        Query.Load last = load();
        long watermark = watermark();
        Map<Plan, Long> given = given();
        return new QueryStatistics() {
            @Override
            public Query.Load load() {
                return new Query.Load(0, 0, last.shed(), last.delivered(), last.utility(), last.met());
            }

            @Override
            public long watermark() {
                return watermark;
            }

            @Override
            public Map<Plan, Long> given() {
                return given;
            }
        };
    }
}

package weir.engine.runtime.checkpoint;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.catalog.StoredCatalog;
import weir.engine.planner.expression.FormerWindowEdges;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.graph.SavedNode;

/** Keeps in a checkpoint until when each query's windows have their {@link FormerWindowEdges}. */
final class StoredWindowEdges {
    private StoredWindowEdges() {}

    static void write(StateWriter out, List<SavedQuery> queries) {
        queries.forEach(query -> out.writeLong(
                FormerWindowEdges.until(query.storedPlan().query().environment().settings())));
    }

    /** In format 1, they last for every window that may hold a row. The queries of a task thread share steps, and so must agree. */
    static List<SavedQuery> read(StateReader in, List<SavedQuery> queries) {
        if (in.version() > 1) {
            return queries.stream().map(query -> until(in.readLong(), query)).toList();
        }
        Map<Long, Long> byTaskThread = queries.stream()
                .collect(Collectors.toMap(SavedQuery::taskThread, StoredWindowEdges::latestRow, Math::max));
        return queries.stream()
                .map(query -> query.nodes().isEmpty()
                        ? query
                        : until(Objects.requireNonNull(byTaskThread.get(query.taskThread())), query))
                .toList();
    }

    /** A time that no row which the query has taken is later than. */
    private static long latestRow(SavedQuery saved) {
        PlannedQuery query = saved.storedPlan().query();
        List<Plan> steps = query.plan().steps();
        long latest = EventTime.BEGINNING;
        for (int index = 0; index < saved.nodes().size(); index++) {
            if (steps.get(index).is(Scan.KIND) && !Scan.of(steps.get(index)).table()) {
                latest = Math.max(
                        latest,
                        latestRow(Scan.of(steps.get(index)), saved.nodes().get(index), query.environment()));
            }
        }
        return latest;
    }

    /** The watermark says nothing of a partition that is ahead of the others, or of a stream that has ended. The clock bounds those. */
    private static long latestRow(Scan stream, SavedNode node, QueryEnvironment environment) {
        long soon = environment.clock().millis() + Duration.ofDays(1).toMillis();
        if (node.watermark() == EventTime.END) {
            return soon;
        }
        long latest = EventTime.plus(node.watermark(), Objects.requireNonNullElse(stream.slack(), 0L));
        return stream.isPartitioned() ? Math.max(latest, soon) : latest;
    }

    private static SavedQuery until(long time, SavedQuery saved) {
        if (time == EventTime.BEGINNING) {
            return saved;
        }
        PlannedQuery query = saved.storedPlan().query();
        QueryEnvironment environment = query.environment()
                .with(FormerWindowEdges.keptUntil(time, query.environment().settings()));
        var kept = new PlannedQuery(
                query.name(),
                query.named(),
                query.plan(),
                query.rewrites(),
                query.revises(),
                query.sink(),
                environment);
        return new SavedQuery(
                saved.id(),
                new StoredCatalog.StoredPlan(kept, saved.storedPlan().queryDefinition()),
                saved.listed(),
                saved.state(),
                saved.reason(),
                saved.outputs(),
                saved.taskThread(),
                saved.nodes());
    }
}

package weir.engine.session;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.script.BoundScript;
import weir.engine.planner.script.QueryReplanner.ReplannedQuery;
import weir.engine.planner.script.SinkRebinder;
import weir.engine.runtime.graph.TaskThreadQueries;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.task.RunningJob;

/**
 * Where one script sends the results of the live queries that were there before it. A query of which only the sink changes runs on. One
 * that is replaced leaves its results to its successor. No checkpoint may be taken between the first change and the last.
 */
final class SinkRedirections {
    private static final Duration CATCHING_UP = Duration.ofSeconds(3);
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** What makes a query another's successor, the strongest first. Both have a sink. */
    private static final List<BiPredicate<PlannedQuery, PlannedQuery>> SUCCESSION = List.of(
            (old, next) -> sinkOf(old).isSameFileAs(sinkOf(next)),
            (old, next) -> sinkOf(old).isSameAs(sinkOf(next)) && old.name().equalsIgnoreCase(next.name()),
            (old, next) -> sinkOf(old).isSameAs(sinkOf(next)),
            (old, next) -> sinkOf(old).isWrittenAs(sinkOf(next)),
            (old, next) -> old.name().equalsIgnoreCase(next.name()),
            (old, next) -> old.plan().equals(next.plan()));

    private final QueryRegistry registry;
    private final BoundScript rest;
    private final List<QueryRegistry.RegisteredQuery> replaced;
    private final Map<QueryRegistry.RegisteredQuery, ReplannedQuery> repointed = new LinkedHashMap<>();
    private final Map<QueryRegistry.RegisteredQuery, PlannedQuery> successors = new LinkedHashMap<>();

    /** It changes nothing yet. */
    SinkRedirections(QueryRegistry registry, BoundScript bound, String script, SinkRebinder rebinder) {
        this.registry = registry;
        List<QueryRegistry.RegisteredQuery> writing = registry.entries().stream()
                .filter(entry -> entry.definition() != null
                        && entry.query().isLive()
                        && entry.query().sink().isPresent())
                .toList();
        var staying = new ArrayList<PlannedQuery>();
        for (QueryRegistry.RegisteredQuery entry : writing) {
            PlannedQuery old = entry.query().planned();
            Optional<PlannedQuery> same = bound.queries().stream()
                    .filter(next -> entry.query().isWanted() && differsInSinkAlone(old, next, script))
                    .findFirst();
            if (same.isPresent()) {
                QueryDefinition definition = requireNonNull(bound.definitions().get(Catalog.key(old.name())));
                repointed.put(entry, new ReplannedQuery(old.writingTo(same.get().sink()), definition));
                staying.add(same.get());
            } else if (entry.query().isWanted()
                    && bound.droppedQueries().stream().noneMatch(old.name()::equalsIgnoreCase)) {
                rebinder.repoint(old, requireNonNull(entry.definition())).ifPresent(next -> repointed.put(entry, next));
            }
        }
        rest = bound.without(staying::contains);
        replaced = registry.entries().stream()
                .filter(entry -> entry.query().isLive()
                        && rest.droppedQueries().stream().anyMatch(entry.query().name()::equalsIgnoreCase))
                .toList();
        for (QueryRegistry.RegisteredQuery entry : writing) {
            if (rest.droppedQueries().stream().anyMatch(entry.query().name()::equalsIgnoreCase)) {
                successorOf(entry.query().planned(), rest.queries()).ifPresent(next -> successors.put(entry, next));
            }
        }
    }

    /** The script, without the queries that merely get another sink. */
    BoundScript rest() {
        return rest;
    }

    /** The queries that run on with another sink, as they will be. */
    List<PlannedQuery> repointed() {
        return repointed.values().stream().map(ReplannedQuery::query).toList();
    }

    /** The replaced queries whose results stand in a sink or a view, each with the query whose results will go there. */
    Map<RunningQuery, PlannedQuery> successorsInPlace() {
        var successorsInPlace = new LinkedHashMap<RunningQuery, PlannedQuery>();
        successors.forEach((entry, next) -> {
            if (sinkOf(entry.query().planned()).isWrittenAs(sinkOf(next))) {
                successorsInPlace.put(entry.query(), next);
            }
        });
        replaced.stream()
                .map(QueryRegistry.RegisteredQuery::query)
                .filter(RunningQuery::keepsView)
                .forEach(view -> rest.queries().stream()
                        .filter(next -> next.name().equalsIgnoreCase(view.name()))
                        .forEach(next -> successorsInPlace.put(view, next)));
        return successorsInPlace;
    }

    boolean repoints(RunningQuery query) {
        return repointed.keySet().stream().anyMatch(entry -> entry.query().equals(query));
    }

    /** All the old sinks are closed before any new one opens, since two queries may swap files. */
    void repoint() {
        repointed.forEach((entry, next) -> entry.query().leaveSinkFor(sinkOf(next.query())));
        successors.forEach((entry, next) -> entry.query().leaveSinkFor(sinkOf(next)));
        repointed.forEach((entry, next) -> {
            entry.query().repoint(sinkOf(next.query()));
            registry.replace(entry, new QueryRegistry.RegisteredQuery(entry.query(), entry.job(), next.definition()));
            var unused = entry.job().ask(entry.query(), TaskThreadQueries::swapPlugins);
        });
    }

    /** A replaced query no longer waits for its sink, and is given a moment to work off its backlog. The rest is its successor's. */
    void handOver(RunningJob fresh) {
        var started = new LinkedHashMap<QueryRegistry.RegisteredQuery, RunningQuery>();
        successors.forEach((entry, next) -> fresh.running().stream()
                .filter(query -> query.name().equals(next.name()))
                .forEach(query -> started.put(entry, query)));
        started.forEach((entry, query) -> query.succeed(entry.query()));
        fresh.makeWayAtStreams();
        long deadline = System.nanoTime() + CATCHING_UP.toNanos();
        while (System.nanoTime() - deadline < 0
                && successors.keySet().stream()
                        .map(QueryRegistry.RegisteredQuery::query)
                        .anyMatch(SinkRedirections::isCatchingUp)) {
            LockSupport.parkNanos(LOOK_NANOS);
        }
        started.forEach((entry, query) -> {
            fresh.takeOver(query, entry.job(), entry.query(), requireNonNull(entry.definition()), true);
            entry.query().droppedRows().passTo(query.droppedRows());
        });
        for (QueryRegistry.RegisteredQuery entry : replaced) {
            RunningQuery earlier = entry.query();
            fresh.running().stream()
                    .filter(query -> query.name().equalsIgnoreCase(earlier.name()))
                    .forEach(query -> {
                        earlier.droppedRows().passTo(query.droppedRows());
                        boolean keepsRows = earlier.view()
                                .filter(rows -> query.view()
                                        .filter(next -> next.succeed(
                                                rows,
                                                !earlier.version().isOfRelation()
                                                        && !query.version().isOfRelation()))
                                        .isPresent())
                                .isPresent();
                        if (entry.definition() != null && !started.containsKey(entry)) {
                            fresh.takeOver(query, entry.job(), earlier, entry.definition(), keepsRows);
                        }
                    });
        }
    }

    private static boolean isCatchingUp(RunningQuery query) {
        return query.isRunning()
                && !query.isPaused()
                && !query.holdsIntake()
                && query.figures().backlogBytes() > 0;
    }

    /** One that reads a finite stream too shares its thread with its old script's others, and so cannot pass to the new script. */
    private static boolean differsInSinkAlone(PlannedQuery old, PlannedQuery next, String script) {
        return next.sink() != null
                && !sinkOf(old).isWrittenAs(sinkOf(next))
                && old.writingTo(next.sink()).isSameAs(next, script)
                && old.scans().stream().allMatch(scan -> scan.table() || !scan.finite());
    }

    private static Optional<PlannedQuery> successorOf(PlannedQuery old, List<PlannedQuery> planned) {
        return SUCCESSION.stream()
                .flatMap(rule -> planned.stream().filter(next -> next.sink() != null && rule.test(old, next)))
                .findFirst();
    }

    private static SinkDefinition sinkOf(PlannedQuery query) {
        return requireNonNull(query.sink());
    }
}

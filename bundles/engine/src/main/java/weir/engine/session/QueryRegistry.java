package weir.engine.session;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Query;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.script.QueryReplanner;
import weir.engine.planner.stored.StoredCatalog;
import weir.engine.runtime.checkpoint.SessionQueriesAndCatalog;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.graph.TaskThreadQueries;
import weir.engine.runtime.query.FinishingQuery;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.task.BoundedThreadWaiter;
import weir.engine.runtime.task.RunningJob;

/** The queries of a session by name, each with its job and what it was planned from. */
final class QueryRegistry {
    private static final Duration STOPPING = Duration.ofSeconds(4);
    private static final Duration REPLANNING = Duration.ofSeconds(10);

    private final Map<String, RegisteredQuery> entries = new LinkedHashMap<>();

    /** Those that were dropped or replaced, until they are over. */
    private final Queue<RegisteredQuery> leaving = new ConcurrentLinkedQueue<>();

    /** @param definition null for a watch */
    record RegisteredQuery(
            RunningQuery query, RunningJob job, @Nullable QueryDefinition definition) {}

    synchronized void add(RunningJob job, Map<String, QueryDefinition> definitions) {
        for (RunningQuery query : job.running()) {
            entries.put(
                    Catalog.key(query.name()),
                    new RegisteredQuery(query, job, definitions.get(Catalog.key(query.name()))));
        }
    }

    synchronized List<RegisteredQuery> entries() {
        return List.copyOf(entries.values());
    }

    /** The queries that run, but for watches, by the keys of their names. */
    synchronized Map<String, QueryReplanner.ReplannedQuery> running() {
        var running = new HashMap<String, QueryReplanner.ReplannedQuery>();
        entries.forEach((key, entry) -> {
            if (entry.definition != null && entry.query.isRunning()) {
                running.put(key, new QueryReplanner.ReplannedQuery(entry.query.planned(), entry.definition));
            }
        });
        return running;
    }

    /** All that belongs in a checkpoint. A watch does not. */
    synchronized List<SessionQueriesAndCatalog.QueryWithThread> inventory() {
        var items = new ArrayList<SessionQueriesAndCatalog.QueryWithThread>();
        leaving.forEach(entry -> addItem(entry, false, items));
        entries.values().forEach(entry -> addItem(entry, true, items));
        return items;
    }

    private static void addItem(
            RegisteredQuery entry, boolean listed, List<SessionQueriesAndCatalog.QueryWithThread> items) {
        if (entry.definition != null) {
            items.add(new SessionQueriesAndCatalog.QueryWithThread(
                    entry.query,
                    new StoredCatalog.StoredPlan(entry.query.planned(), entry.definition),
                    entry.job.taskThreadOf(entry.query).orElse(null),
                    listed));
            for (FinishingQuery earlier : listed ? entry.query.finishing() : List.<FinishingQuery>of()) {
                items.add(new SessionQueriesAndCatalog.QueryWithThread(
                        earlier.query(),
                        new StoredCatalog.StoredPlan(earlier.query().planned(), earlier.definition()),
                        entry.job.taskThreadOf(earlier.query()).orElse(null),
                        false));
            }
        }
    }

    synchronized RegisteredQuery named(String name) {
        return Optional.ofNullable(entries.get(Catalog.key(name)))
                .orElseThrow(() -> ScriptException.unknown(Place.NOWHERE, "query", name, entries.keySet()));
    }

    /**
     * Whether a query does just the same, or has done it to the end.
     *
     * @param unchanged whether it is enough that the script is the same, since a later Weir may plan that in another way
     */
    synchronized boolean has(PlannedQuery planned, SubmittedScript from, boolean unchanged) {
        RegisteredQuery entry = entries.get(Catalog.key(planned.name()));
        return entry != null
                && (entry.query.isWanted() || entry.query.status().state() == Query.State.ENDED)
                && (unchanged
                        || entry.query.planned().isSameAs(planned, from.script().name()));
    }

    synchronized boolean hasFailure(SubmittedScript from) {
        return entries.values().stream()
                .anyMatch(entry -> entry.definition != null
                        && entry.definition.submittedScript().equals(from)
                        && entry.query.status().state() == Query.State.FAILED);
    }

    synchronized List<RunningQuery> allBut(List<String> names) {
        Set<String> keys = names.stream().map(Catalog::key).collect(Collectors.toSet());
        return entries.values().stream()
                .map(RegisteredQuery::query)
                .filter(query -> !keys.contains(Catalog.key(query.name())))
                .toList();
    }

    /** Forgets some queries. What it gives stops them, once, and waits a little for their sources and sinks to close. */
    synchronized Runnable remove(List<String> names) {
        List<RegisteredQuery> removed = names.stream()
                .flatMap(name -> Stream.ofNullable(entries.remove(Catalog.key(name))))
                .toList();
        for (RegisteredQuery entry : removed) {
            leaving.add(entry);
            var unused = entry.query.over().thenRun(() -> leaving.remove(entry));
        }
        var stopped = new AtomicBoolean();
        return () -> stop(stopped.getAndSet(true) ? List.of() : removed);
    }

    private static void stop(List<RegisteredQuery> stopping) {
        stopping.forEach(entry -> entry.query.drop());
        BoundedThreadWaiter.await(
                stopping.stream()
                        .map(entry -> entry.query
                                .over()
                                .thenCompose(over -> entry.job.ask(entry.query, TaskThreadQueries::settle)))
                        .toList(),
                STOPPING);
    }

    /**
     * Plans the running queries again, and then has each take its new plan.
     *
     * @return the refusals
     * @throws ScriptException if some cannot be planned, once the others have their new plans
     */
    List<String> follow(QueryReplanner replanner) {
        var problems = new LinkedHashSet<Problem>();
        var changes = new LinkedHashMap<RegisteredQuery, QueryReplanner.ReplannedQuery>();
        for (RegisteredQuery entry : entries()) {
            if (entry.definition != null && entry.query.isRunning()) {
                try {
                    replanner
                            .replan(entry.query.planned(), entry.definition)
                            .ifPresent(replanned -> changes.put(entry, replanned));
                } catch (ScriptException unfit) {
                    problems.addAll(unfit.problems());
                }
            }
        }
        var refusals = new CopyOnWriteArrayList<String>();
        var asked = new ArrayList<CompletableFuture<Object>>();
        changes.forEach((entry, replanned) -> asked.add(change(
                entry,
                replanned,
                why -> refusals.add(
                        entry.query.name() + " goes on as it was, since " + why + "; create it again to change it"))));
        BoundedThreadWaiter.await(asked, REPLANNING);
        if (!problems.isEmpty()) {
            refusals.forEach(refusal -> problems.add(new Problem(Place.NOWHERE, refusal)));
            throw new ScriptException(List.copyOf(problems));
        }
        return List.copyOf(refusals);
    }

    /** Plans one query again, and does not wait for it to take its new plan. One that is about to start takes it before its first row. */
    void followSoon(RegisteredQuery entry, QueryReplanner replanner, Consumer<String> onRefusal) {
        try {
            replanner
                    .replan(entry.query.planned(), requireNonNull(entry.definition))
                    .ifPresent(replanned -> {
                        var unused = change(entry, replanned, onRefusal);
                    });
        } catch (RuntimeException unfit) {
            onRefusal.accept(String.valueOf(unfit.getMessage()));
        }
    }

    private CompletableFuture<Object> change(
            RegisteredQuery entry, QueryReplanner.ReplannedQuery replanned, Consumer<String> onRefusal) {
        return entry.job.ask(entry.query, graph -> {
            try {
                graph.replan(entry.query, replanned.query());
                replace(entry, new RegisteredQuery(entry.query, entry.job, replanned.definition()));
            } catch (RuntimeException refusal) {
                onRefusal.accept(FailureMessages.explain(refusal, "changing it").getMessage());
            }
        });
    }

    synchronized void replace(RegisteredQuery old, RegisteredQuery next) {
        entries.computeIfPresent(
                Catalog.key(old.query.name()), (name, known) -> known.query.equals(old.query) ? next : known);
    }
}

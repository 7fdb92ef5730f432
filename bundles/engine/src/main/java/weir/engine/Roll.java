package weir.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Query;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.engine.catalog.Catalog;
import weir.engine.catalog.Recipe;
import weir.engine.catalog.Replanner;
import weir.engine.graph.Graph;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.Failures;
import weir.engine.query.RunningQuery;
import weir.engine.run.Patience;
import weir.engine.run.RunningJob;

/** The queries of a session by name, each with its job and what it was planned from. */
final class Roll {
    private static final Duration STOPPING = Duration.ofSeconds(4);
    private static final Duration REPLANNING = Duration.ofSeconds(10);

    private final Map<String, Entry> entries = new LinkedHashMap<>();

    /** @param recipe null for a watch */
    record Entry(
            RunningQuery query, RunningJob job, @Nullable Recipe recipe) {}

    synchronized void add(RunningJob job, Map<String, Recipe> recipes) {
        for (RunningQuery query : job.running()) {
            entries.put(Catalog.key(query.name()), new Entry(query, job, recipes.get(Catalog.key(query.name()))));
        }
    }

    synchronized List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    synchronized Entry named(String name) {
        return Optional.ofNullable(entries.get(Catalog.key(name)))
                .orElseThrow(() -> ScriptException.unknown(Place.NOWHERE, "query", name, entries.keySet()));
    }

    /** Whether a query does just the same, or has done it to the end. */
    synchronized boolean has(PlannedQuery planned, String script) {
        Entry entry = entries.get(Catalog.key(planned.name()));
        return entry != null
                && (entry.query.isRunning() || entry.query.status().state() == Query.State.ENDED)
                && entry.query.planned().isSameAs(planned, script);
    }

    /** The queries that run, by whether they are among some names. */
    synchronized Map<Boolean, List<RunningQuery>> runningAmong(List<String> names) {
        Set<String> keys = names.stream().map(Catalog::key).collect(Collectors.toSet());
        return entries.values().stream()
                .map(Entry::query)
                .filter(RunningQuery::isRunning)
                .collect(Collectors.partitioningBy(query -> keys.contains(Catalog.key(query.name()))));
    }

    /** Forgets some queries. What it gives stops them, once, and waits a little for their sources and sinks to close. */
    synchronized Runnable remove(List<String> names) {
        var removed = new AtomicReference<List<Entry>>(names.stream()
                .flatMap(name -> Stream.ofNullable(entries.remove(Catalog.key(name))))
                .toList());
        return () -> stop(removed.getAndSet(List.of()));
    }

    private static void stop(List<Entry> stopping) {
        stopping.forEach(entry -> entry.query.stop());
        Patience.await(
                stopping.stream()
                        .map(entry -> entry.job.ask(entry.query, Graph::settle))
                        .toList(),
                STOPPING);
    }

    /**
     * Plans the running queries again, and then has each take its new plan.
     *
     * @return the refusals
     */
    List<String> follow(Replanner replanner) {
        var changes = new LinkedHashMap<Entry, Replanner.Replanned>();
        for (Entry entry : entries()) {
            if (entry.recipe != null && entry.query.isRunning()) {
                replanner
                        .replan(entry.query.planned(), entry.recipe)
                        .ifPresent(replanned -> changes.put(entry, replanned));
            }
        }
        var refusals = new CopyOnWriteArrayList<String>();
        var asked = new ArrayList<CompletableFuture<Object>>();
        changes.forEach((entry, replanned) -> asked.add(entry.job.ask(entry.query, graph -> {
            try {
                graph.replan(entry.query, replanned.query());
                replace(entry, new Entry(entry.query, entry.job, replanned.recipe()));
            } catch (RuntimeException refusal) {
                refusals.add(entry.query.name() + " goes on as it was, since "
                        + Failures.explain(refusal, "changing it").getMessage() + "; create it again to change it");
            }
        })));
        Patience.await(asked, REPLANNING);
        return List.copyOf(refusals);
    }

    private synchronized void replace(Entry old, Entry next) {
        entries.computeIfPresent(
                Catalog.key(old.query.name()), (name, known) -> known.query.equals(old.query) ? next : known);
    }
}

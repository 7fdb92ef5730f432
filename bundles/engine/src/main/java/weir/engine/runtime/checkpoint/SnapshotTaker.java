package weir.engine.runtime.checkpoint;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Query;
import weir.engine.runtime.graph.SavedNode;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.task.TaskThread;
import weir.engine.runtime.subscription.ConsistentSnapshot;
import weir.engine.runtime.subscription.SavedPublisher;
import weir.engine.runtime.subscription.SavedStreams;
import weir.engine.runtime.subscription.SavedSubscription;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.store.CheckpointNotReadyException;

/** Takes the state of a session, one lane after the other. Each stands still only while its own state is copied. */
final class SnapshotTaker {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final SharedSources shared;
    private final Supplier<SessionContents> inventory;
    private final Supplier<Optional<Checkpoint>> lastWritten;

    /** The lanes that cannot be saved as they are, each as the last checkpoint had it, or empty once it cannot go on from there. */
    private final Map<TaskThread, Optional<Earlier>> earlier = new HashMap<>();

    /** The lane that the last attempt waited for in vain. It goes first, when no backlog is being noted for the wait. */
    private @Nullable TaskThread laggard;

    private Duration patience = PATIENCE;

    private record Earlier(Map<Long, SavedQuery> queries, List<SavedPublisher> hubs) {}

    SnapshotTaker(SharedSources shared, Supplier<SessionContents> inventory, Supplier<Optional<Checkpoint>> lastWritten) {
        this.shared = shared;
        this.inventory = inventory;
        this.lastWritten = lastWritten;
    }

    /** @throws CheckpointNotReadyException if the session changed meanwhile, or a lane did not come to rest */
    Checkpoint take(ConsistentSnapshot cut) throws InterruptedException {
        SessionContents before = inventory.get();
        var saved = new HashMap<RunningQuery, SavedQuery>();
        Map<TaskThread, List<SessionContents.Item>> lanes = lanesOf(before);
        earlier.keySet().retainAll(lanes.keySet());
        for (var lane : lanes.entrySet()) {
            save(lane.getKey(), lane.getValue(), cut, saved);
        }
        var hubs = new ArrayList<>(cut.saveHubs());
        earlier.replaceAll(
                (lane, then) -> then.isPresent() && putBack(then.get(), requireNonNull(lanes.get(lane)), saved, hubs)
                        ? then
                        : Optional.empty());
        SavedStreams streams = cut.saveOtherStreams(shared, hubs);
        List<SavedQuery> queries = before.items().stream()
                .map(item -> saved.computeIfAbsent(item.query(), unsaved -> asItStands(item, 0, List.of(), cut)))
                .toList();
        if (!inventory.get().equals(before)) {
            throw new CheckpointNotReadyException("the catalog to stop changing");
        }
        laggard = null;
        patience = PATIENCE;
        return new Checkpoint(before.catalog(), queries, streams);
    }

    private Map<TaskThread, List<SessionContents.Item>> lanesOf(SessionContents session) {
        var lanes = new LinkedHashMap<TaskThread, List<SessionContents.Item>>();
        if (laggard != null) {
            lanes.put(laggard, new ArrayList<>());
        }
        for (SessionContents.Item item : session.items()) {
            if (item.lane() != null) {
                lanes.computeIfAbsent(item.lane(), first -> new ArrayList<>()).add(item);
            }
        }
        lanes.values().removeIf(List::isEmpty);
        return lanes;
    }

    private void save(TaskThread lane, List<SessionContents.Item> items, ConsistentSnapshot cut, Map<RunningQuery, SavedQuery> saved)
            throws InterruptedException {
        boolean visited = lane.visit(patience, cut, nodes -> {
            if (!hasFailed(items)) {
                for (SessionContents.Item item : items) {
                    long number = items.get(0).query().id();
                    saved.put(item.query(), asItStands(item, number, nodes.getOrDefault(item.query(), List.of()), cut));
                }
            }
        });
        if (saved.containsKey(items.get(0).query())) {
            earlier.remove(lane);
        } else if (visited || !lane.isLive()) {
            earlier.computeIfAbsent(lane, first -> Optional.of(lookUp(items)));
        } else {
            if (laggard != null && !laggard.equals(lane)) {
                patience = patience.multipliedBy(2);
            }
            laggard = lane;
            throw new CheckpointNotReadyException(items.get(0).query().name() + " to finish a batch");
        }
    }

    /** Such a lane keeps its last checkpoint, so that a restart tries again from there. */
    private static boolean hasFailed(List<SessionContents.Item> items) {
        return items.stream().noneMatch(item -> item.query().isRunning())
                && items.stream().anyMatch(item -> item.query().status().state() == Query.State.FAILED)
                && items.stream().noneMatch(item -> item.query().status().state() == Query.State.ENDED);
    }

    private Earlier lookUp(List<SessionContents.Item> items) {
        Set<Long> ids = items.stream().map(item -> item.query().id()).collect(Collectors.toSet());
        Optional<Checkpoint> last = lastWritten.get();
        Map<Long, SavedQuery> queries = last.stream()
                .flatMap(checkpoint -> checkpoint.queries().stream())
                .filter(query -> ids.contains(query.id()))
                .collect(Collectors.toMap(SavedQuery::id, query -> query));
        Set<String> read = queries.values().stream()
                .flatMap(SavedQuery::taps)
                .map(SavedSubscription::hub)
                .collect(Collectors.toSet());
        return new Earlier(
                queries,
                last.stream()
                        .flatMap(checkpoint -> checkpoint.streams().hubs().stream())
                        .filter(hub -> read.contains(hub.id()))
                        .toList());
    }

    /** A lane cannot go on from an earlier state once one of its streams has been opened anew. */
    private static boolean putBack(
            Earlier then, List<SessionContents.Item> items, Map<RunningQuery, SavedQuery> saved, List<SavedPublisher> hubs) {
        List<SavedPublisher> gone = then.hubs.stream()
                .filter(old -> hubs.stream().noneMatch(hub -> hub.id().equals(old.id())))
                .toList();
        if (gone.stream()
                .anyMatch(old -> hubs.stream().anyMatch(hub -> hub.stream().equalsIgnoreCase(old.stream())))) {
            return false;
        }
        hubs.addAll(gone);
        for (SessionContents.Item item : items) {
            SavedQuery query = then.queries.get(item.query().id());
            if (item.listed() && item.query().status().state() != Query.State.STOPPED) {
                saved.put(item.query(), query != null ? query : unbegun(item));
            }
        }
        return true;
    }

    private static SavedQuery unbegun(SessionContents.Item item) {
        RunningQuery query = item.query();
        return new SavedQuery(query.id(), item.planned(), true, Query.State.PLANNED, "", query.unbegun(), 0, List.of());
    }

    private static SavedQuery asItStands(SessionContents.Item item, long lane, List<SavedNode> nodes, ConsistentSnapshot cut) {
        RunningQuery query = item.query();
        Query.Status status = query.status();
        Query.State state = status.state().isFinal()
                ? status.state()
                : !item.listed() || !query.isWanted()
                        ? Query.State.STOPPED
                        : query.isPaused() ? Query.State.PAUSED : Query.State.RUNNING;
        return new SavedQuery(
                query.id(),
                item.planned(),
                item.listed(),
                state,
                state == Query.State.FAILED ? status.reason() : "",
                query.save(cut::onDurable),
                lane,
                state.isFinal() ? List.of() : nodes);
    }
}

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
import weir.engine.runtime.graph.SavedQueryGraphState;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.store.CheckpointNotReadyException;
import weir.engine.runtime.subscription.CheckpointedLiveStreams;
import weir.engine.runtime.subscription.CheckpointedStreamIntake;
import weir.engine.runtime.subscription.CheckpointedStreamSubscription;
import weir.engine.runtime.subscription.ConsistentStreamSnapshot;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.task.TaskThread;

/** Takes the state of a session, one task thread after the other. Each stands still only while its own state is copied. */
final class SessionSnapshotTaker {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final SharedSources shared;
    private final KeptHistories histories;
    private final Supplier<SessionQueriesAndCatalog> contents;
    private final Supplier<Optional<Checkpoint>> lastWritten;

    /** The task threads that cannot be saved as they are, each as the last checkpoint had it, or empty once it cannot go on from there. */
    private final Map<TaskThread, Optional<PreviousSnapshot>> snapshot = new HashMap<>();

    /** The task thread that the last attempt waited for in vain. It goes first, when no backlog is being noted for the wait. */
    private @Nullable TaskThread laggard;

    private Duration patience = PATIENCE;

    private record PreviousSnapshot(Map<Long, CheckpointedQuery> queries, List<CheckpointedStreamIntake> publishers) {}

    SessionSnapshotTaker(
            SharedSources shared,
            KeptHistories histories,
            Supplier<SessionQueriesAndCatalog> contents,
            Supplier<Optional<Checkpoint>> lastWritten) {
        this.shared = shared;
        this.histories = histories;
        this.contents = contents;
        this.lastWritten = lastWritten;
    }

    /** @throws CheckpointNotReadyException if the session changed meanwhile, or a task thread did not come to rest */
    Checkpoint take(ConsistentStreamSnapshot consistentSnapshot) throws InterruptedException {
        SessionQueriesAndCatalog before = contents.get();
        var saved = new HashMap<RunningQuery, CheckpointedQuery>();
        Map<TaskThread, List<SessionQueriesAndCatalog.QueryWithThread>> taskThreads = taskThreadsOf(before);
        snapshot.keySet().retainAll(taskThreads.keySet());
        for (var taskThread : taskThreads.entrySet()) {
            save(taskThread.getKey(), taskThread.getValue(), consistentSnapshot, saved);
        }
        var publishers = new ArrayList<>(consistentSnapshot.savePublishers());
        snapshot.replaceAll((taskThread, then) ->
                then.isPresent() && putBack(then.get(), requireNonNull(taskThreads.get(taskThread)), saved, publishers)
                        ? then
                        : Optional.empty());
        CheckpointedLiveStreams streams = consistentSnapshot.saveOtherStreams(shared, publishers, histories);
        List<CheckpointedQuery> queries = before.items().stream()
                .map(item -> saved.computeIfAbsent(
                        item.query(), unsaved -> asItStands(item, 0, SavedQueryGraphState.NONE, consistentSnapshot)))
                .toList();
        if (!contents.get().equals(before)) {
            throw new CheckpointNotReadyException("the catalog to stop changing");
        }
        laggard = null;
        patience = PATIENCE;
        return new Checkpoint(before.catalog(), queries, streams);
    }

    private Map<TaskThread, List<SessionQueriesAndCatalog.QueryWithThread>> taskThreadsOf(
            SessionQueriesAndCatalog session) {
        var taskThreads = new LinkedHashMap<TaskThread, List<SessionQueriesAndCatalog.QueryWithThread>>();
        if (laggard != null) {
            taskThreads.put(laggard, new ArrayList<>());
        }
        for (SessionQueriesAndCatalog.QueryWithThread item : session.items()) {
            if (item.taskThread() != null) {
                taskThreads
                        .computeIfAbsent(item.taskThread(), first -> new ArrayList<>())
                        .add(item);
            }
        }
        taskThreads.values().removeIf(List::isEmpty);
        return taskThreads;
    }

    private void save(
            TaskThread taskThread,
            List<SessionQueriesAndCatalog.QueryWithThread> items,
            ConsistentStreamSnapshot consistentSnapshot,
            Map<RunningQuery, CheckpointedQuery> saved)
            throws InterruptedException {
        boolean visited = taskThread.visit(patience, consistentSnapshot, nodes -> {
            if (!hasFailed(items)) {
                for (SessionQueriesAndCatalog.QueryWithThread item : items) {
                    long number = items.get(0).query().id();
                    saved.put(
                            item.query(),
                            asItStands(
                                    item,
                                    number,
                                    nodes.getOrDefault(item.query(), SavedQueryGraphState.NONE),
                                    consistentSnapshot));
                }
            }
        });
        if (saved.containsKey(items.get(0).query())) {
            snapshot.remove(taskThread);
        } else if (visited || !taskThread.isLive()) {
            snapshot.computeIfAbsent(taskThread, first -> Optional.of(lookUp(items)));
        } else {
            if (laggard != null && !laggard.equals(taskThread)) {
                patience = patience.multipliedBy(2);
            }
            laggard = taskThread;
            throw new CheckpointNotReadyException(items.get(0).query().name() + " to finish a batch");
        }
    }

    /** Such a task thread keeps its last checkpoint, so that a restart tries again from there. */
    private static boolean hasFailed(List<SessionQueriesAndCatalog.QueryWithThread> items) {
        return items.stream().noneMatch(item -> item.query().isRunning())
                && items.stream().anyMatch(item -> item.query().status().state() == Query.State.FAILED)
                && items.stream().noneMatch(item -> item.query().status().state() == Query.State.ENDED);
    }

    private PreviousSnapshot lookUp(List<SessionQueriesAndCatalog.QueryWithThread> items) {
        Set<Long> ids = items.stream().map(item -> item.query().id()).collect(Collectors.toSet());
        Optional<Checkpoint> last = lastWritten.get();
        Map<Long, CheckpointedQuery> queries = last.stream()
                .flatMap(checkpoint -> checkpoint.queries().stream())
                .filter(query -> ids.contains(query.id()))
                .collect(Collectors.toMap(CheckpointedQuery::id, query -> query));
        Set<String> read = queries.values().stream()
                .flatMap(CheckpointedQuery::subscriptions)
                .map(CheckpointedStreamSubscription::publisher)
                .collect(Collectors.toSet());
        return new PreviousSnapshot(
                queries,
                last.stream()
                        .flatMap(checkpoint -> checkpoint.streams().publishers().stream())
                        .filter(publisher -> read.contains(publisher.id()))
                        .toList());
    }

    /** A task thread cannot go on from an earlier state once one of its streams has been opened anew. */
    private static boolean putBack(
            PreviousSnapshot then,
            List<SessionQueriesAndCatalog.QueryWithThread> items,
            Map<RunningQuery, CheckpointedQuery> saved,
            List<CheckpointedStreamIntake> publishers) {
        List<CheckpointedStreamIntake> gone = then.publishers.stream()
                .filter(old -> publishers.stream()
                        .noneMatch(publisher -> publisher.id().equals(old.id())))
                .toList();
        if (gone.stream()
                .anyMatch(old -> publishers.stream()
                        .anyMatch(publisher -> publisher.stream().equalsIgnoreCase(old.stream())))) {
            return false;
        }
        publishers.addAll(gone);
        for (SessionQueriesAndCatalog.QueryWithThread item : items) {
            CheckpointedQuery query = then.queries.get(item.query().id());
            if (item.listed() && item.query().status().state() != Query.State.STOPPED) {
                saved.put(item.query(), query != null ? query : unbegun(item));
            }
        }
        return true;
    }

    private static CheckpointedQuery unbegun(SessionQueriesAndCatalog.QueryWithThread item) {
        RunningQuery query = item.query();
        return new CheckpointedQuery(
                query.id(), item.plan(), true, Query.State.PLANNED, "", query.unbegun(), 0, SavedQueryGraphState.NONE);
    }

    private static CheckpointedQuery asItStands(
            SessionQueriesAndCatalog.QueryWithThread item,
            long threadNumber,
            SavedQueryGraphState nodes,
            ConsistentStreamSnapshot consistentSnapshot) {
        RunningQuery query = item.query();
        Query.Status status = query.status();
        Query.State state = status.state().isFinal()
                ? status.state()
                : !(item.listed() || query.isFinishing()) || !query.isWanted()
                        ? Query.State.STOPPED
                        : query.isPaused() ? Query.State.PAUSED : Query.State.RUNNING;
        return new CheckpointedQuery(
                query.id(),
                item.plan(),
                item.listed(),
                state,
                state == Query.State.FAILED ? status.reason() : "",
                query.save(consistentSnapshot::onDurable),
                threadNumber,
                state.isFinal() ? SavedQueryGraphState.NONE : nodes);
    }
}

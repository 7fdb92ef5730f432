package weir.engine.runtime.task;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Loss;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.graph.SavedQueryGraphState;
import weir.engine.runtime.graph.SourceNode;
import weir.engine.runtime.graph.TableRefreshCoordinator;
import weir.engine.runtime.graph.TaskThreadQueries;
import weir.engine.runtime.intake.table.LiveTables;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.scheduling.CpuPermit;
import weir.engine.runtime.scheduling.CpuScheduler;
import weir.engine.runtime.store.CheckpointRequests;
import weir.engine.runtime.subscription.ConsistentStreamSnapshot;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.subscription.StreamSubscription;

/** The thread of one graph. */
public final class TaskThread {
    /** Rows pass through a plan by nested calls, so a deep plan needs a deep stack. */
    private static final long STACK_BYTES = 64L << 20;

    private static final Duration RETIRING = Duration.ofSeconds(10);

    final List<RunningQuery> queries;
    final TaskThreadQueries graph;
    final CompletableFuture<Boolean> over = new CompletableFuture<>();

    private final SharedSources shared;
    private final CpuScheduler cpuScheduler;
    private final CheckpointLock checkpointLock = new CheckpointLock();
    private final WatermarkOrderSourceScheduler scheduler;
    private final Thread thread;
    private final List<Runnable> unfollowings = new CopyOnWriteArrayList<>();
    private final AtomicBoolean refitIsDue = new AtomicBoolean();
    private final long maxStall;

    TaskThread(List<RunningQuery> queries, TaskThreadQueries graph, SharedSources shared, CpuScheduler cpuScheduler) {
        this.cpuScheduler = cpuScheduler;
        this.queries = queries;
        this.shared = shared;
        this.graph = graph;
        scheduler = new WatermarkOrderSourceScheduler(graph, checkpointLock);
        String names = queries.stream().map(RunningQuery::name).collect(Collectors.joining(", "));
        scheduler
                .subscriptions()
                .forEach(subscription -> subscription.readBy(
                        names, this::standsStill, (why, rows) -> countMissed(subscription, why, rows)));
        thread = new CheckpointRequests.CheckpointParticipant(
                () -> checkpointLock.hold(this::run),
                "weir-job-" + queries.get(0).name(),
                STACK_BYTES);
        thread.setDaemon(true);
        Options settings = queries.get(0).environment().settings();
        // One call over a whole finite input, such as a sort, may rightly take long.
        maxStall = scheduler.subscriptions().isEmpty() && !settings.has(EngineSettings.MAX_STALL)
                ? 0
                : settings.duration(EngineSettings.MAX_STALL).length();
    }

    /**
     * Saves its graph between two batches, and has a visitor look at that before the next.
     *
     * @return false if its thread did not come to rest in time
     */
    public boolean visit(
            Duration patience,
            ConsistentStreamSnapshot snapshot,
            Consumer<Map<RunningQuery, SavedQueryGraphState>> visitor)
            throws InterruptedException {
        if (over.isDone()) {
            visitor.accept(Map.of());
            return true;
        }
        return checkpointLock.visit(patience, () -> visitor.accept(graph.save(snapshot)));
    }

    /** Has something done with its graph between two batches. False if its thread does not come to rest. */
    boolean whileAtRest(Consumer<? super TaskThreadQueries> work) {
        try {
            return checkpointLock.visit(RETIRING, () -> work.accept(graph));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Whether it reads a stream that does not wait for it. */
    public boolean isLive() {
        return !scheduler.subscriptions().isEmpty();
    }

    /** It was restored, and will never be started. */
    void discard() {
        checkpointLock.hold(graph::retireUnread);
        over.complete(true);
    }

    /** In milliseconds; 0 for no limit. */
    long maxStall() {
        return maxStall;
    }

    void start() {
        scheduler.subscriptions().forEach(StreamSubscription::connect);
        if (isLive()) {
            checkpointLock.hold(this::followTables);
        }
        thread.start();
    }

    /** A live task thread gets a moment to commit before the supervisor interrupts it, since it seldom waits for anything else. */
    void wake() {
        scheduler.wake();
        if (scheduler.subscriptions().isEmpty()) {
            interruptIfUnwanted();
        }
    }

    /** The thread is interrupted only when no query is left, since that closes the files that it is using. */
    void interruptIfUnwanted() {
        if (isUnwanted() && !thread.equals(Thread.currentThread())) {
            thread.interrupt();
        }
    }

    boolean isUnwanted() {
        return queries.stream().noneMatch(query -> query.isWanted() || query.isDelivering());
    }

    /** Whether the supervisor has anything to look for. */
    boolean needsWatching() {
        return maxStall > 0 || !scheduler.subscriptions().isEmpty();
    }

    /** Runs a task on its thread. What is given completes with that, or with the task thread. */
    CompletableFuture<Object> ask(Runnable task) {
        var done = new CompletableFuture<Boolean>();
        scheduler.post(() -> {
            try {
                task.run();
                done.complete(true);
            } catch (RuntimeException failure) {
                done.completeExceptionally(failure);
            }
        });
        return CompletableFuture.anyOf(done, over);
    }

    void refitSoon() {
        if (refitIsDue.compareAndSet(false, true)) {
            scheduler.post(() -> {
                refitIsDue.set(false);
                graph.swapPlugins();
            });
        }
    }

    boolean holdsDeparted() {
        return queries.stream()
                .filter(RunningQuery::isRunning)
                .flatMap(RunningQuery::bindings)
                .anyMatch(PluginDependencyTracker::holdsDeparted);
    }

    /** Gives up on a thread that hangs, which cannot be killed. */
    void abandon(String step) {
        var failure = new RunException(step + " has not returned within max_stall ("
                + queries.get(0).environment().settings().text(EngineSettings.MAX_STALL)
                + "); mend the plug-in, or raise that");
        queries.forEach(query -> query.fail(failure));
        graph.sourceNodes().forEach(sourceNode -> sourceNode.subscription().ifPresent(StreamSubscription::close));
        unfollowings.forEach(Runnable::run);
        over.complete(true);
        thread.interrupt();
    }

    private void followTables() {
        List<SourceNode> refreshed = graph.sourceNodes().stream()
                .filter(sourceNode -> sourceNode.scan().isRefreshed())
                .toList();
        if (refreshed.isEmpty()) {
            return;
        }
        var tables = new TableRefreshCoordinator(graph);
        scheduler.betweenBatches(tables::refresh);
        for (SourceNode table : refreshed) {
            var latest = new AtomicReference<@Nullable Batch>();
            Consumer<Batch> follower = rows -> {
                if (!rows.equals(latest.getAndSet(rows))) {
                    tables.offer(table, rows);
                    scheduler.wake();
                }
            };
            if (table.scan().isLiveTable()) {
                LiveTables.Use live = shared.liveTables().use(table.scan(), table.environment());
                unfollowings.add(live.table().follow(follower));
                unfollowings.add(live::close);
                scheduler.waitUntil(live.table()::isReady);
            } else {
                unfollowings.add(
                        shared.follow(table.scan(), periodOf(table).orElseThrow(), table.environment(), follower));
            }
        }
    }

    private static OptionalLong periodOf(SourceNode sourceNode) {
        return IntakeOptions.refreshOf(SourceDefinition.of(sourceNode.scan()).options());
    }

    private void countMissed(StreamSubscription subscription, String why, long rows) {
        queries.stream()
                .filter(query -> query.isWanted()
                        && query.inputs().contains(subscription.scan().name()))
                .forEach(query -> query.droppedRows().add(Loss.Reason.MISSED, rows, why, ""));
    }

    /** Whether it reads nothing for a reason that may last. Any thread may ask. */
    private boolean standsStill() {
        for (RunningQuery query : queries) {
            if (query.isRunning() && !query.isPaused() && !query.awaitsSink()) {
                return graph.isSuspended();
            }
        }
        return true;
    }

    private void run() {
        try (var permit = new CpuPermit(cpuScheduler, queries.get(0).environment())) {
            scheduler.run(permit);
        } catch (RuntimeException | Error failure) {
            queries.forEach(query -> query.fail(FailureMessages.explain(failure, "the job")));
        } finally {
            try {
                graph.retireUnread();
                unfollowings.forEach(Runnable::run);
            } finally {
                over.complete(true);
            }
        }
    }
}

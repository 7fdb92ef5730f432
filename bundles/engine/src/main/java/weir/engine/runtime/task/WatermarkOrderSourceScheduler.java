package weir.engine.runtime.task;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import weir.api.time.EventTime;
import weir.engine.runtime.graph.SourceNode;
import weir.engine.runtime.graph.TaskThreadQueries;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.scheduling.CpuPermit;
import weir.engine.runtime.scheduling.TaskCpuClaim;
import weir.engine.runtime.subscription.StreamSubscription;

/** Reads a graph's tables, then its streams in step by event time: always the one whose watermark is furthest behind. */
final class WatermarkOrderSourceScheduler {
    private static final Comparator<SourceNode> TURN = Comparator.comparing(
                    (SourceNode sourceNode) -> !sourceNode.scan().table())
            .thenComparingLong(SourceNode::turn);

    private static final long LULL_MILLIS = 20;
    private static final long LONGEST_LULL_MILLIS = 1000;

    /** A live graph that never falls idle still commits this often. */
    private static final long COMMIT_NANOS = 1_000_000_000;

    private final TaskThreadQueries graph;
    private final List<StreamSubscription> subscriptions;
    private final Semaphore news = new Semaphore(0);
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final List<BooleanSupplier> awaited = new ArrayList<>();
    private Runnable chore = () -> {};
    private long lastCommit = System.nanoTime();

    private final CheckpointLock checkpointLock;

    WatermarkOrderSourceScheduler(TaskThreadQueries graph, CheckpointLock checkpointLock) {
        this.checkpointLock = checkpointLock;
        this.graph = graph;
        subscriptions = graph.sourceNodes().stream()
                .flatMap(sourceNode -> sourceNode.subscription().stream())
                .toList();
    }

    List<StreamSubscription> subscriptions() {
        return subscriptions;
    }

    /** Any thread may call it. */
    void wake() {
        if (news.availablePermits() == 0) {
            news.release();
        }
    }

    /** Has something run before every batch. It must be given before the run. */
    void betweenBatches(Runnable work) {
        chore = work;
    }

    /** Has nothing read until a condition has once held. It must be given before the run. */
    void waitUntil(BooleanSupplier condition) {
        awaited.add(condition);
    }

    /** Has a task run between two batches. Any thread may call it. */
    void post(Runnable task) {
        tasks.add(task);
        wake();
    }

    /** Returns when no query runs any more. */
    void run(CpuPermit permit) {
        graph.monitor().beforeWaiting(permit::leave);
        graph.open(this::wake);
        graph.sourceNodes().forEach(sourceNode -> sourceNode.gauge().rested());
        var waiting = new ArrayList<SourceNode>();
        while (true) {
            news.drainPermits();
            for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
                task.run();
            }
            checkpointLock.admit();
            for (RunningQuery query : graph.deliveries()) {
                permit.leave();
                checkpointLock.aside(query::deliver);
            }
            graph.settle();
            if (!graph.isAlive()) {
                return;
            }
            awaited.removeIf(BooleanSupplier::getAsBoolean);
            boolean held = graph.isHeld() || !awaited.isEmpty();
            chore.run();
            waiting.clear();
            for (SourceNode sourceNode : graph.sourceNodes()) {
                if (!held && sourceNode.isActive() && sourceNode.watermark() != EventTime.END) {
                    waiting.add(sourceNode);
                }
            }
            waiting.sort(TURN);
            if (!anyFlows(waiting, permit)) {
                permit.leave();
                rest();
                graph.sourceNodes().forEach(sourceNode -> sourceNode.gauge().rested());
            }
            if (!subscriptions.isEmpty() && System.nanoTime() - lastCommit > COMMIT_NANOS) {
                lastCommit = System.nanoTime();
                permit.leave();
                graph.idle(true);
                graph.weigh();
            }
        }
    }

    /** A live stream with nothing at hand does not hold up the others. */
    private boolean anyFlows(List<SourceNode> sourceNodes, CpuPermit permit) {
        for (SourceNode sourceNode : sourceNodes) {
            if (sourceNode.mayWait()) {
                if (sourceNode.scan().finite()) {
                    permit.leave();
                }
                graph.idle(false);
            }
            if (sourceNode.isActive()) {
                boolean hasNews = sourceNode.fill();
                if (hasNews) {
                    sourceNodes.forEach(SourceNode::doubtCaughtUp);
                    if (!permit.isAtHand()) {
                        var claim = new TaskCpuClaim(graph.loads());
                        checkpointLock.aside(() -> permit.await(claim, () -> !tasks.isEmpty()));
                    }
                }
                sourceNode.flow();
                if (hasNews) {
                    return true;
                }
            }
        }
        return false;
    }

    /** All the readers of a stream share the work of looking for what comes unannounced, such as the time. */
    private void rest() {
        graph.idle(false);
        if (!awaitNews(LULL_MILLIS)) {
            graph.idle(true);
            long sharers = subscriptions.stream()
                    .mapToLong(StreamSubscription::readers)
                    .min()
                    .orElse(1);
            awaitNews(Math.min(LONGEST_LULL_MILLIS, LULL_MILLIS * (sharers - 1)));
        }
    }

    private boolean awaitNews(long millis) {
        var woken = new AtomicBoolean(true);
        checkpointLock.aside(() -> {
            try {
                woken.set(news.tryAcquire(millis, TimeUnit.MILLISECONDS));
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
        });
        return woken.get();
    }
}

package weir.engine.runtime.task;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import weir.api.time.EventTime;
import weir.engine.runtime.graph.OperatorGraph;
import weir.engine.runtime.graph.SourceNode;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.subscription.StreamSubscription;
import weir.engine.runtime.scheduling.TaskCpuClaim;
import weir.engine.runtime.scheduling.CpuPermit;

/** Reads a graph's tables, then its streams in step by event time: always the one whose watermark is furthest behind. */
final class SourceScheduler {
    private static final Comparator<SourceNode> TURN =
            Comparator.comparing((SourceNode spring) -> !spring.scan().table()).thenComparingLong(SourceNode::watermark);

    private static final long LULL_MILLIS = 20;
    private static final long LONGEST_LULL_MILLIS = 1000;

    /** A live graph that never falls idle still commits this often. */
    private static final long COMMIT_NANOS = 1_000_000_000;

    private final OperatorGraph graph;
    private final List<StreamSubscription> taps;
    private final Semaphore news = new Semaphore(0);
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private Runnable chore = () -> {};
    private long lastCommit = System.nanoTime();

    private final CheckpointLock guard;

    SourceScheduler(OperatorGraph graph, CheckpointLock guard) {
        this.guard = guard;
        this.graph = graph;
        taps = graph.springs().stream().flatMap(spring -> spring.tap().stream()).toList();
    }

    List<StreamSubscription> taps() {
        return taps;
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

    /** Has a task run between two batches. Any thread may call it. */
    void post(Runnable task) {
        tasks.add(task);
        wake();
    }

    /** Returns when no query runs any more. */
    void run(CpuPermit turn) {
        graph.pulse().beforeWaiting(turn::leave);
        graph.open(this::wake);
        graph.springs().forEach(spring -> spring.gauge().rested());
        var waiting = new ArrayList<SourceNode>();
        while (true) {
            news.drainPermits();
            for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
                task.run();
            }
            guard.admit();
            for (RunningQuery query : graph.deliveries()) {
                turn.leave();
                guard.aside(query::deliver);
            }
            graph.settle();
            if (!graph.isAlive()) {
                return;
            }
            boolean held = graph.isHeld();
            chore.run();
            waiting.clear();
            for (SourceNode spring : graph.springs()) {
                if (!held && spring.isActive() && spring.watermark() != EventTime.END) {
                    waiting.add(spring);
                }
            }
            waiting.sort(TURN);
            if (!anyFlows(waiting, turn)) {
                turn.leave();
                rest();
                graph.springs().forEach(spring -> spring.gauge().rested());
            }
            if (!taps.isEmpty() && System.nanoTime() - lastCommit > COMMIT_NANOS) {
                lastCommit = System.nanoTime();
                turn.leave();
                graph.idle(true);
                graph.weigh();
            }
        }
    }

    /** A live stream with nothing at hand does not hold up the others. */
    private boolean anyFlows(List<SourceNode> springs, CpuPermit turn) {
        for (SourceNode spring : springs) {
            if (spring.mayWait()) {
                if (spring.scan().finite()) {
                    turn.leave();
                }
                graph.idle(false);
            }
            if (spring.isActive()) {
                boolean hasNews = spring.fill();
                if (hasNews) {
                    springs.forEach(SourceNode::doubtCaughtUp);
                    if (!turn.isAtHand()) {
                        var claim = new TaskCpuClaim(graph.standings());
                        guard.aside(() -> turn.await(claim, () -> !tasks.isEmpty()));
                    }
                }
                spring.flow();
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
        long sharers = taps.stream().mapToLong(StreamSubscription::readers).min().orElse(1);
        if (!awaitNews(LULL_MILLIS)) {
            graph.idle(true);
            awaitNews(Math.min(LONGEST_LULL_MILLIS, LULL_MILLIS * (sharers - 1)));
        }
    }

    private boolean awaitNews(long millis) {
        var woken = new AtomicBoolean(true);
        guard.aside(() -> {
            try {
                woken.set(news.tryAcquire(millis, TimeUnit.MILLISECONDS));
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
        });
        return woken.get();
    }
}

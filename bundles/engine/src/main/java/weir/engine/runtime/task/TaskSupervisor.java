package weir.engine.runtime.task;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import weir.engine.runtime.graph.StallMonitor;
import weir.engine.runtime.scheduling.CpuScheduler;

/** Looks after all of an engine's task threads: it tells them of changes of plug-ins, and gives up on one that hangs. */
public final class TaskSupervisor {
    /** How long a bundle that leaves waits for its queries to save their state. */
    private static final Duration SAVING = Duration.ofSeconds(2);

    private static final long ROUND_MILLIS = 100;
    private static final long ROUNDS_OF_GRACE = 10;

    private final Map<TaskThread, StallWatch> taskThreads = new ConcurrentHashMap<>();
    private final CpuScheduler scheduler = new CpuScheduler();
    private boolean watching;

    /** Rounds are counted, not time, so a pause of the whole process is no hang. */
    private static final class StallWatch {
        long beats;
        long rounds;
        long roundsUnwanted;
    }

    /** The thread that takes a plug-in away calls it, while that one's classes can still be loaded. */
    public void pluginsChanged() {
        List<TaskThread> affected =
                taskThreads.keySet().stream().filter(TaskThread::holdsDeparted).toList();
        taskThreads.keySet().forEach(TaskThread::refitSoon);
        BoundedThreadWaiter.await(
                affected.stream().map(taskThread -> taskThread.ask(() -> {})).toList(), SAVING);
    }

    CpuScheduler scheduler() {
        return scheduler;
    }

    synchronized void add(TaskThread taskThread) {
        taskThreads.put(taskThread, new StallWatch());
        var unused = taskThread.over.thenRun(() -> taskThreads.remove(taskThread));
        if (!watching && taskThread.needsWatching()) {
            watching = true;
            var thread = new Thread(this::watch, "weir-supervisor");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void watch() {
        while (goesOn()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(ROUND_MILLIS));
            taskThreads.forEach(TaskSupervisor::look);
        }
    }

    private synchronized boolean goesOn() {
        watching = !taskThreads.isEmpty();
        return watching;
    }

    private static void look(TaskThread taskThread, StallWatch watch) {
        if (taskThread.isUnwanted() && ++watch.roundsUnwanted % ROUNDS_OF_GRACE == 0) {
            taskThread.interruptIfUnwanted();
        }
        StallMonitor monitor = taskThread.graph.monitor();
        long beats = monitor.beats();
        watch.rounds = beats == watch.beats ? watch.rounds + 1 : 0;
        watch.beats = beats;
        if (taskThread.maxStall() > 0 && watch.rounds * ROUND_MILLIS > taskThread.maxStall()) {
            monitor.busyWith().filter(step -> monitor.beats() == beats).ifPresent(taskThread::abandon);
        }
    }
}

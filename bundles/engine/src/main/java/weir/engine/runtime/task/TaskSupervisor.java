package weir.engine.runtime.task;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import weir.engine.runtime.graph.StallMonitor;
import weir.engine.runtime.scheduling.CpuScheduler;

/** Looks after all of an engine's lanes: it tells them of changes of plug-ins, and gives up on one that hangs. */
public final class TaskSupervisor {
    /** How long a bundle that leaves waits for its queries to save their state. */
    private static final Duration SAVING = Duration.ofSeconds(2);

    private static final long ROUND_MILLIS = 100;
    private static final long ROUNDS_OF_GRACE = 10;

    private final Map<TaskThread, Watch> lanes = new ConcurrentHashMap<>();
    private final CpuScheduler turns = new CpuScheduler();
    private boolean watching;

    /** Rounds are counted, not time, so a pause of the whole process is no hang. */
    private static final class Watch {
        long beats;
        long rounds;
        long roundsUnwanted;
    }

    /** The thread that takes a plug-in away calls it, while that one's classes can still be loaded. */
    public void pluginsChanged() {
        List<TaskThread> affected =
                lanes.keySet().stream().filter(TaskThread::holdsDeparted).toList();
        lanes.keySet().forEach(TaskThread::refitSoon);
        ThreadWaiter.await(affected.stream().map(lane -> lane.ask(() -> {})).toList(), SAVING);
    }

    CpuScheduler turns() {
        return turns;
    }

    synchronized void add(TaskThread lane) {
        lanes.put(lane, new Watch());
        var unused = lane.over.thenRun(() -> lanes.remove(lane));
        if (!watching && lane.needsWatching()) {
            watching = true;
            var thread = new Thread(this::watch, "weir-supervisor");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void watch() {
        while (goesOn()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(ROUND_MILLIS));
            lanes.forEach(TaskSupervisor::look);
        }
    }

    private synchronized boolean goesOn() {
        watching = !lanes.isEmpty();
        return watching;
    }

    private static void look(TaskThread lane, Watch watch) {
        if (lane.isUnwanted() && ++watch.roundsUnwanted % ROUNDS_OF_GRACE == 0) {
            lane.interruptIfUnwanted();
        }
        StallMonitor pulse = lane.graph.pulse();
        long beats = pulse.beats();
        watch.rounds = beats == watch.beats ? watch.rounds + 1 : 0;
        watch.beats = beats;
        if (lane.maxStall() > 0 && watch.rounds * ROUND_MILLIS > lane.maxStall()) {
            pulse.busyWith().filter(step -> pulse.beats() == beats).ifPresent(lane::abandon);
        }
    }
}

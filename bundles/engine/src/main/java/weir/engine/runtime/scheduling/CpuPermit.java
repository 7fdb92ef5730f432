package weir.engine.runtime.scheduling;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import weir.api.load.SchedulingPolicy;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** One thread's claim to the processor. That thread alone calls it. */
public final class CpuPermit implements AutoCloseable {
    /** A change of threads costs time, so a turn lasts for as many batches as fit into this. */
    private static final long QUANTUM_NANOS = 2_000_000;

    /** Whatever the policy says, a thread that has waited this long does one batch without a turn. */
    private static final long LONGEST_WAIT_NANOS = 1_000_000_000;

    private static final long FIRST_LOOK_NANOS = 4_000_000;
    private static final long LOOK_NANOS = 40_000_000;

    final int turns;
    volatile boolean holds;
    volatile double urgency;

    /** When it last began a batch. */
    volatile long seen;

    private final CpuScheduler all;
    private final QueryPlanningEnvironment environment;
    private final String policy;

    private final Thread thread = Thread.currentThread();
    private volatile boolean queued;
    private long since;

    public CpuPermit(CpuScheduler all, QueryPlanningEnvironment environment) {
        this.all = all;
        this.environment = environment;

        turns = (int) Math.min(Integer.MAX_VALUE, environment.settings().integer(EngineSettings.TURNS));
        policy = environment.settings().text(EngineSettings.SCHEDULER);
        all.join();
    }

    /** Whether it may do a batch at once. If not, it must {@link #await} its turn. */
    public boolean isAtHand() {
        if (!all.areTooFew(turns)) {
            leave();
            return true;
        }
        seen = System.nanoTime();
        if (holds) {
            return !all.anyWaits() || seen - since < QUANTUM_NANOS;
        }
        since = seen;
        return all.takeFree(this);
    }

    /** @param excused whether it is needed for something that cannot wait */
    public void await(SchedulingPolicy.Claim claim, BooleanSupplier excused) {
        long start = System.nanoTime();
        urgency = askPolicy(claim);
        queued = true;
        all.queue(this);
        while (!holds) {
            if (excused.getAsBoolean() || thread.isInterrupted() || System.nanoTime() - start > LONGEST_WAIT_NANOS) {
                all.leave(this);
                break;
            }
            boolean isFirst = all.sweep(this);
            if (!holds) {
                LockSupport.parkNanos(isFirst ? FIRST_LOOK_NANOS : LOOK_NANOS);
                urgency = holds ? urgency : askPolicy(claim);
            }
        }
        queued = false;
        since = System.nanoTime();
    }

    /** With no policy, or one that fails, all claims are equal. */
    private double askPolicy(SchedulingPolicy.Claim claim) {
        try {
            double answer = environment
                    .plugins()
                    .find(ExtensionPoint.SCHEDULER, policy)
                    .map(found -> found.urgency(claim))
                    .orElse(0.0);
            return Double.isNaN(answer) ? 0 : answer;
        } catch (RuntimeException | LinkageError failure) {
            environment
                    .warnings()
                    .warn(
                            "scheduling policies that failed",
                            "the scheduler " + policy + " failed, so queries take turns in order: " + failure);
            return 0;
        }
    }

    /** It is about to wait for something else. */
    public void leave() {
        if (holds) {
            all.leave(this);
        }
    }

    @Override
    public void close() {
        all.leave(this);
        all.quit();
    }

    boolean isAsleep() {
        Thread.State state = thread.getState();
        return !queued && (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING);
    }

    void wake() {
        if (!thread.equals(Thread.currentThread())) {
            LockSupport.unpark(thread);
        }
    }
}

package weir.engine.runtime.sink;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets another thread take a sink away from the query's own, which may be waiting in it for a server. */
public final class SinkLock {
    /** A request that is cut short may or may not have arrived, so it gets a moment to end. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private @Nullable Thread user;
    private boolean interrupted;
    private boolean taken;

    /** False if the sink has been taken away. Otherwise {@link #leave} must follow. */
    public synchronized boolean enter() {
        if (!taken) {
            user = Thread.currentThread();
        }
        return !taken;
    }

    public synchronized void leave() {
        if (interrupted) {
            var unused = Thread.interrupted();
        }
        interrupted = false;
        user = null;
        notifyAll();
    }

    public synchronized boolean isTaken() {
        return taken;
    }

    /** Returns when the query's thread has left, or hangs in a plug-in. */
    public synchronized void take() {
        taken = true;
        awaitLeaving(GRACE_NANOS);
        if (user != null) {
            interrupted = true;
            user.interrupt();
            awaitLeaving(LONGEST_WAIT_NANOS);
        }
    }

    public synchronized void giveBack() {
        taken = false;
    }

    private void awaitLeaving(long nanos) {
        long deadline = System.nanoTime() + nanos;
        try {
            while (user != null && System.nanoTime() - deadline < 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }
}

package weir.engine.runtime.store;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/** Who waits for the next checkpoint. Any thread may call it. */
public final class CheckpointRequests {
    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private Urgency urgency = Urgency.NONE;
    private long begun;
    private long finished;
    private boolean closed;

    /** The later, the more. */
    public enum Urgency {
        NONE,
        /** Results wait, and can be gathered for a moment. */
        SOON,
        /** Something stands still. */
        NOW
    }

    public synchronized void raise(Urgency wanted) {
        if (wanted.compareTo(urgency) > 0) {
            urgency = wanted;
            notifyAll();
        }
    }

    /** A thread that a checkpoint must wait for, and that therefore cannot wait for one. */
    public static final class CheckpointParticipant extends Thread {
        public CheckpointParticipant(Runnable work, String name, long stackBytes) {
            super(null, work, name, stackBytes);
        }
    }

    /** Waits for a checkpoint that begins after this call, but only for some seconds. A {@link CheckpointParticipant} only asks for one. */
    public synchronized void awaitNext() {
        long wanted = begun + 1;
        long deadline = System.nanoTime() + LONGEST_WAIT_NANOS;
        raise(Urgency.NOW);
        if (Thread.currentThread() instanceof CheckpointParticipant) {
            return;
        }
        try {
            while (finished < wanted && !closed && System.nanoTime() - deadline < 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Waits until a checkpoint is due, which then counts as begun.
     *
     * @param dueAt for each urgency, by {@link System#nanoTime}
     * @return empty once it is closed
     */
    public synchronized Optional<Urgency> begin(ToLongFunction<Urgency> dueAt) throws InterruptedException {
        while (!closed && System.nanoTime() - dueAt.applyAsLong(urgency) < 0) {
            TimeUnit.NANOSECONDS.timedWait(this, dueAt.applyAsLong(urgency) - System.nanoTime());
        }
        Urgency met = urgency;
        urgency = Urgency.NONE;
        begun++;
        return closed ? Optional.empty() : Optional.of(met);
    }

    /** The one that was begun last is durable. */
    public synchronized void finish() {
        finished = begun;
        notifyAll();
    }

    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}

package weir.engine.runtime.task;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Lets a checkpoint at a graph between two batches, and whenever the graph's own thread waits. */
final class CheckpointLock {
    private final ReentrantLock lock = new ReentrantLock(true);

    /** Runs the graph's own thread. */
    void hold(Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    /** Within {@link #hold}, does something that leaves the graph alone. */
    void aside(Runnable work) {
        lock.unlock();
        try {
            work.run();
        } finally {
            lock.lock();
        }
    }

    /** Within {@link #hold}, lets in whoever waits. */
    void admit() {
        if (lock.hasQueuedThreads()) {
            aside(() -> {});
        }
    }

    /** False if the graph's thread did not let go in time. */
    boolean visit(Duration patience, Runnable work) throws InterruptedException {
        if (!lock.tryLock(patience.toMillis(), TimeUnit.MILLISECONDS)) {
            return false;
        }
        try {
            work.run();
            return true;
        } finally {
            lock.unlock();
        }
    }
}

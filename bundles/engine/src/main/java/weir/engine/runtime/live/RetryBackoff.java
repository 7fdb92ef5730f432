package weir.engine.runtime.live;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Pauses that double from one failure to the next, up to a few seconds. */
final class RetryBackoff {
    private static final long FIRST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 5000;

    private final CountDownLatch cancelled = new CountDownLatch(1);
    private volatile long millis = FIRST_MILLIS;

    /** Ends this pause and all later ones. */
    void cancel() {
        cancelled.countDown();
    }

    void pause() throws InterruptedException {
        long now = millis;
        millis = Math.min(LONGEST_MILLIS, 2 * now);
        var unused = cancelled.await(now, TimeUnit.MILLISECONDS);
    }

    void reset() {
        millis = FIRST_MILLIS;
    }
}

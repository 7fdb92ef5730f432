package weir.engine.live;

/** Pauses that double from one failure to the next, up to a few seconds. */
final class Backoff {
    private static final long FIRST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 5000;

    private volatile long millis = FIRST_MILLIS;

    void pause() throws InterruptedException {
        long now = millis;
        millis = Math.min(LONGEST_MILLIS, 2 * now);
        Thread.sleep(now);
    }

    void reset() {
        millis = FIRST_MILLIS;
    }
}

package weir.engine.runtime.output;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** Why a sink cannot be written to, and when it is next given results. Any thread may ask. */
final class SinkRetryState {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** With no checkpoints and no lull, commits take about this part of the time. */
    private static final int PAUSE_PER_COST = 10;

    private volatile String obstacle = "";
    private volatile long pause = FIRST_PAUSE_NANOS;
    private volatile long nextTry = System.nanoTime();

    /** The empty text if there is none. */
    String obstacle() {
        return obstacle;
    }

    boolean isDue() {
        return System.nanoTime() - nextTry >= 0;
    }

    /** A delivery that began at this time, by {@link System#nanoTime}, has ended. */
    void delivered(long start) {
        long end = System.nanoTime();
        nextTry = end + Math.min(LONGEST_PAUSE_NANOS, PAUSE_PER_COST * (end - start));
    }

    /** Each failure in succession doubles the pause. */
    void failed(String why) {
        obstacle = why;
        nextTry = System.nanoTime() + pause;
        pause = Math.min(LONGEST_PAUSE_NANOS, 2 * pause);
    }

    void recovered() {
        obstacle = "";
        pause = FIRST_PAUSE_NANOS;
    }

    /** Another sink takes its place, and is tried at once. */
    void reset() {
        recovered();
        nextTry = System.nanoTime();
    }

    /** Any other exception is a plug-in's mistake. */
    static boolean mayBeCured(Exception failure) {
        return failure instanceof IOException
                || failure instanceof UncheckedIOException
                || failure instanceof RunException
                || failure instanceof ScriptException;
    }
}

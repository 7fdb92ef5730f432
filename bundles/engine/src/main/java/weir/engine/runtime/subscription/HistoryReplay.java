package weir.engine.runtime.subscription;

import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.history.CompressedLog;
import weir.engine.runtime.history.HistoryCursor;
import weir.engine.runtime.history.RowLayout;
import weir.engine.runtime.intake.batch.IntakeBatch;

/**
 * The part of a stream's history that a subscription gives before its backlog. It may stop on the way: at its barrier, up to which the results
 * were an earlier version's to give, and where a table changed. Its reader's thread uses it, but for what is marked.
 */
public final class HistoryReplay {
    public static final long NO_STOP = Long.MAX_VALUE;

    private final HistoryCursor cursor;

    /** The number in the history of the first row after the barrier. */
    private long barrier;

    private long pause = NO_STOP;
    private boolean stopped;
    private boolean exhausted;

    HistoryReplay(HistoryCursor cursor, long barrier) {
        this.cursor = cursor;
        this.barrier = barrier;
    }

    HistoryCursor cursor() {
        return cursor;
    }

    /** Null while it is stopped, and at its end. */
    @Nullable
    IntakeBatch next() {
        long stop = Math.min(pause, barrier);
        IntakeBatch next = cursor.next(stop);
        stopped = next == null;
        exhausted = stopped && cursor.isAtLimit();
        return next;
    }

    boolean isOver() {
        return exhausted && barrier == NO_STOP && pause == NO_STOP;
    }

    /** The number in the history of its next row. */
    public long row() {
        return cursor.position().rows();
    }

    long barrier() {
        return barrier;
    }

    /** Whether its reader is through with all that it may have for now. */
    public boolean isStopped() {
        return stopped;
    }

    public boolean isBeforeBarrier() {
        return barrier != NO_STOP && !(stopped && (exhausted || row() >= barrier));
    }

    public void passBarrier() {
        stopped &= barrier == NO_STOP;
        barrier = NO_STOP;
    }

    /** Has it stop before a row, or nowhere. */
    public void pauseAt(long row) {
        stopped &= row == pause;
        pause = row;
    }

    void save(StateWriter out) {
        cursor.save(out);
        out.writeLong(barrier);
    }

    static HistoryReplay restore(StateReader in, CompressedLog log, RowLayout layout) {
        return new HistoryReplay(HistoryCursor.restore(in, log, layout), in.readLong());
    }
}

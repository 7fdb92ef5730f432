package weir.engine.runtime.revision;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/**
 * Says when a replay can be afforded. A live query goes by the clock. A finite one goes by the rows that it has read, so that its
 * changes come at points which the data alone fix.
 */
final class ReplayPacing implements Stateful {
    /** A finite input is replayed so many times over at most, beyond a first allowance. */
    private static final int REPLAYS_PER_ROW = 4;

    /** What it costs to start a replay, in rows. */
    private static final long ROWS_PER_START = 20_000;

    private static final int SNAPSHOT_BYTES_PER_ROW = 16;

    /** A live query that has a backlog lets so much gather for one replay. */
    private static final long GATHERING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Between two replays that only look for better labels lies so many times what the last one took. */
    private static final int PAUSE_FOR_LABELS = 10;

    private final boolean live;
    private long allowance;
    private long lastEnd = System.nanoTime();
    private long lastNanos;

    ReplayPacing(boolean live, long firstAllowance) {
        allowance = firstAllowance;
        this.live = live;
    }

    void noteRows(long rows) {
        allowance += REPLAYS_PER_ROW * rows;
    }

    static long costOf(long rows, PlanSnapshots.Snapshot from) {
        return rows + ROWS_PER_START + from.bytes() / SNAPSHOT_BYTES_PER_ROW;
    }

    /** @param needed whether results are wrong until then. Else later evidence may only have made a label better */
    boolean allows(LongSupplier cost, boolean needed, boolean caughtUp) {
        if (!live) {
            return allowance >= (needed ? 1 : 2) * cost.getAsLong();
        }
        long pause = needed ? lastNanos : PAUSE_FOR_LABELS * lastNanos;
        return System.nanoTime() - lastEnd >= (caughtUp ? pause : Math.max(pause, GATHERING_NANOS));
    }

    void noteReplay(long cost, long startNanos) {
        allowance -= cost;
        lastEnd = System.nanoTime();
        lastNanos = lastEnd - startNanos;
    }

    /** A live query's is left out, so that an idle one's checkpoints stay alike. */
    @Override
    public void save(StateWriter out) {
        out.writeLong(live ? 0 : allowance);
    }

    @Override
    public void restore(StateReader in) {
        allowance = in.readLong();
    }

    @Override
    public long footprint() {
        return 0;
    }
}

package weir.completeness.ledger;

import java.util.Arrays;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.time.SparseIntSet;

/** The leaves of which there has been news, and for a reader that asks, the times that it is about. */
public final class LeavesWithNewEvidence {
    private final SparseIntSet leaves = new SparseIntSet();

    /** It starts with all times, and until a reader takes the news, noting more costs nothing. */
    private boolean all = true;

    private long startOfAll = EventTime.BEGINNING;
    private long endOfAll = EventTime.END;
    private boolean keepsTimes;

    /** The start and the end of each leaf's news, in turn. */
    private long[] times = {};

    void add(int leaf) {
        add(leaf, EventTime.BEGINNING, EventTime.END);
    }

    /** Nothing has changed outside {@code [start, end)}. */
    void add(int leaf, long start, long end) {
        if (keepsTimes) {
            if (2 * leaf >= times.length) {
                times = Arrays.copyOf(times, Math.max(2 * leaf + 2, 2 * times.length));
            }
            boolean isNew = leaves.add(leaf);
            times[2 * leaf] = isNew ? start : Math.min(start, times[2 * leaf]);
            times[2 * leaf + 1] = isNew ? end : Math.max(end, times[2 * leaf + 1]);
        } else if (!all) {
            leaves.add(leaf);
        }
    }

    void addAll() {
        addAll(new Span(EventTime.BEGINNING, EventTime.END));
    }

    void addAll(Span span) {
        startOfAll = all ? Math.min(startOfAll, span.start()) : span.start();
        endOfAll = all ? Math.max(endOfAll, span.end()) : span.end();
        all = true;
    }

    /** Whether any leaf may have changed. */
    public boolean isAll() {
        return all;
    }

    /** While {@link #isAll} is true, the times of which that holds. */
    public Span timesOfAll() {
        return new Span(startOfAll, endOfAll);
    }

    /** Takes the news. It is of these leaves, unless {@link #isAll} was true. */
    public int[] take() {
        all = false;
        return leaves.take();
    }

    /** Takes the news of single leaves, which is then all that lies outside the {@link #timesOfAll}. A reader must always take it so. */
    public int[] takeWithTimes() {
        keepsTimes = true;
        return take();
    }

    /** Where the news begins of a leaf that has just been {@linkplain #takeWithTimes taken}. */
    public long startOf(int leaf) {
        return times[2 * leaf];
    }

    public long endOf(int leaf) {
        return times[2 * leaf + 1];
    }
}

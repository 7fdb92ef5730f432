package weir.completeness.ledger;

import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.LazyStateArray;

/** For each leaf of the roster, the latest stretches for which COMPLETE was given out. */
final class CompleteLabelHistory implements Stateful {
    private static final int EARLIER_PER_LEAF = 8;

    /** Each leaf's latest stretch, as its start and end in turn. Most promises only extend it. */
    private final long[] latest;

    private final LazyStateArray<IntervalSet> earlier = new LazyStateArray<>(IntervalSet::new);
    private long until = EventTime.BEGINNING;

    CompleteLabelHistory(int leaves) {
        latest = new long[2 * leaves];
    }

    void add(int leaf, Span span) {
        until = Math.max(until, span.end());
        long start = latest[2 * leaf];
        long end = latest[2 * leaf + 1];
        boolean extending = span.start() <= end && span.end() >= start;
        if (!extending && start < end) {
            IntervalSet intervalSet = earlier.at(leaf);
            intervalSet.add(start, end);
            intervalSet.dropFirst(Math.max(0, intervalSet.size() - EARLIER_PER_LEAF));
        }
        latest[2 * leaf] = extending ? Math.min(start, span.start()) : span.start();
        latest[2 * leaf + 1] = extending ? Math.max(end, span.end()) : span.end();
    }

    boolean covers(int leaf, long time) {
        if (time >= until || 2 * leaf >= latest.length) {
            return false;
        }
        IntervalSet intervalSet = earlier.find(leaf);
        return (latest[2 * leaf] <= time && time < latest[2 * leaf + 1])
                || (intervalSet != null && intervalSet.covers(time, time + 1));
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(until);
        out.writeLongs(latest);
        earlier.save(out);
    }

    @Override
    public void restore(StateReader in) {
        until = in.readLong();
        long[] saved = in.readLongs();
        System.arraycopy(saved, 0, latest, 0, saved.length);
        earlier.restore(in);
    }

    @Override
    public long footprint() {
        return (long) Long.BYTES * latest.length + earlier.footprint();
    }
}

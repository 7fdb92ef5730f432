package weir.completeness.ledger;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Map;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.roster.Roster;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.LazyPerLeafState;

/** For each leaf of the roster, the latest stretches for which COMPLETE was given out. */
final class CompleteLabelHistory implements Stateful {
    private static final int EARLIER_PER_LEAF = 8;
    private static final int GROUPS_PER_LEAF = 4;

    /** Each leaf's latest stretch, as its start and end in turn. Most promises only extend it. */
    private final long[] latest;

    private final LazyPerLeafState<IntervalSet> earlier = new LazyPerLeafState<>(IntervalSet::new);
    private long until = EventTime.BEGINNING;

    /** For some groups of leaves, a stretch that is yet to be entered for each. A sliding window extends it with every row. */
    private IdentityHashMap<int[], Span> ofGroups = new IdentityHashMap<>();

    private long groupedLeaves;
    private final Roster roster;

    CompleteLabelHistory(Roster roster) {
        this.roster = roster;
        latest = new long[2 * roster.size()];
    }

    void add(int[] leaves, Span span) {
        if (leaves.length == 1) {
            add(leaves[0], span);
            return;
        }
        until = Math.max(until, span.end());
        Span known = ofGroups.get(leaves);
        if (known != null && known.start() <= span.start() && span.start() <= known.end()) {
            ofGroups.put(leaves, new Span(known.start(), Math.max(known.end(), span.end())));
            return;
        }
        if (known != null) {
            enter(leaves, known);
        } else {
            if (groupedLeaves > (long) GROUPS_PER_LEAF * roster.size()) {
                enterGroups();
            }
            groupedLeaves += leaves.length + 1;
        }
        ofGroups.put(leaves, span);
    }

    private void enter(int[] leaves, Span span) {
        for (int leaf : leaves) {
            add(leaf, span);
        }
    }

    private void enterGroups() {
        if (groupedLeaves > 0) {
            ofGroups.entrySet().stream()
                    .sorted(Map.Entry.comparingByValue(
                            Comparator.comparingLong(Span::start).thenComparingLong(Span::end)))
                    .forEach(group -> enter(group.getKey(), group.getValue()));
            ofGroups = new IdentityHashMap<>();
            groupedLeaves = 0;
        }
    }

    void add(int leaf, Span asked) {
        if (leaf >= roster.size()) {
            return;
        }
        Span span = roster.inService(leaf, asked);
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
        enterGroups();
        IntervalSet intervalSet = earlier.find(leaf);
        return (latest[2 * leaf] <= time && time < latest[2 * leaf + 1])
                || (intervalSet != null && intervalSet.covers(time, time + 1));
    }

    @Override
    public void save(StateWriter out) {
        enterGroups();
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

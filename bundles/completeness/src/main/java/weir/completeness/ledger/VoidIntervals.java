package weir.completeness.ledger;

import java.util.List;
import java.util.Objects;
import weir.api.operator.Loss;
import weir.api.state.Stateful;
import weir.api.time.Span;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.LazyPerLeafState;
import weir.completeness.time.SortedTimeEntries;
import weir.support.rows.CompositeState;

/** Where evidence does not count. It is kept apart from what is vouched for, and subtracted on reading. */
final class VoidIntervals implements CompositeState {
    /**
     * @param drops the times of rows that were dropped
     * @param spoilt those of rows that were kept with an unreadable cell or a guessed time
     * @param doubt where a row may have been lost whose leaf or time is unknown
     */
    private record VoidTimes(SortedTimeEntries drops, IntervalSet spoilt, IntervalSet repeats, IntervalSet doubt)
            implements CompositeState {
        VoidTimes() {
            this(new SortedTimeEntries(), new IntervalSet(), new IntervalSet(), new IntervalSet());
        }

        void forgetBefore(long time) {
            drops.forgetBefore(time);
            spoilt.forgetBefore(time);
            doubt.forgetBefore(time);
        }

        @Override
        public List<Stateful> parts() {
            return List.of(drops, spoilt, repeats, doubt);
        }
    }

    /** In the place of a leaf: it could be any. */
    static final int ANY_LEAF = -1;

    private static final VoidTimes NONE = new VoidTimes();

    private final LazyPerLeafState<VoidTimes> ofLeaves = new LazyPerLeafState<>(VoidTimes::new);
    private final VoidTimes ofAll = new VoidTimes();

    /** What this query alone has not seen, of which no evidence can tell. */
    private final IntervalSet missed = new IntervalSet();

    void add(int leaf, UnreadLedgerInput.PendingLoss loss) {
        VoidTimes voidTimes = leaf == ANY_LEAF ? ofAll : ofLeaves.at(leaf);
        Span span = loss.span();
        if (loss.reason() == Loss.Reason.RESOLVED) {
            voidTimes.spoilt.remove(span.start(), span.end());
            return;
        }
        boolean isKept = loss.reason() == Loss.Reason.NULLED || loss.reason() == Loss.Reason.GUESSED;
        if (leaf == ANY_LEAF || !loss.timed()) {
            voidTimes.doubt.add(span.start(), span.end());
        } else if (isKept) {
            voidTimes.spoilt.add(span.start(), span.end());
        }
        if (!isKept && loss.timed()) {
            voidTimes.drops.tally(span.start());
        }
    }

    void addDrop(int leaf, long time) {
        ofLeaves.at(leaf).drops.tally(time);
    }

    void addMissed(Span span) {
        missed.add(span.start(), span.end());
    }

    /** Moves the strangers' numbers up, for leaves that the roster has gained. */
    void makeRoom(int firstStranger, int leaves) {
        ofLeaves.makeRoom(firstStranger, leaves);
    }

    void addRepeat(int leaf, long time) {
        ofLeaves.at(leaf).repeats.add(time, time + 1);
    }

    boolean hasRepeat(int leaf, Span span) {
        VoidTimes voidTimes = ofLeaves.find(leaf);
        return voidTimes != null && voidTimes.repeats.overlaps(span.start(), span.end());
    }

    /** Takes out of evidence that would not show a loss the times in which a row of it may have been lost. */
    void removeDoubt(int leaf, Span span, IntervalSet stated) {
        if (!ofAll.doubt.isEmpty()) {
            ofAll.doubt.within(span, stated::remove);
        }
        VoidTimes voidTimes = ofLeaves.find(leaf);
        if (voidTimes != null) {
            voidTimes.doubt.within(span, stated::remove);
        }
    }

    /** Takes out of all that is vouched for the times of a leaf's own lost, spoilt and repeated rows, and all that was missed. */
    void removeOwn(int leaf, Span span, IntervalSet vouched) {
        if (!missed.isEmpty()) {
            missed.within(span, vouched::remove);
        }
        VoidTimes voidTimes = ofLeaves.find(leaf);
        if (voidTimes != null) {
            SortedTimeEntries drops = voidTimes.drops;
            for (int drop = drops.countBefore(span.start());
                    drop < drops.size() && drops.time(drop) < span.end();
                    drop++) {
                vouched.remove(drops.time(drop), drops.time(drop) + 1);
            }
            voidTimes.spoilt.within(span, vouched::remove);
            voidTimes.repeats.within(span, vouched::remove);
        }
    }

    int drops(int leaf, Span span) {
        VoidTimes voidTimes = leaf == ANY_LEAF ? ofAll : ofLeaves.find(leaf);
        return voidTimes == null ? 0 : (int) Math.min(Integer.MAX_VALUE, voidTimes.drops.tallyWithin(span));
    }

    /** Why a leaf's time is void, or else the empty text. */
    String reason(int leaf, long time, boolean keepsSpoiltRows) {
        VoidTimes voidTimes = Objects.requireNonNullElse(ofLeaves.find(leaf), NONE);
        if (missed.covers(time, time + 1)) {
            return "missed by this query";
        }
        if (voidTimes.repeats.covers(time, time + 1)) {
            return "repeated row";
        }
        if (voidTimes.spoilt.covers(time, time + 1)) {
            return keepsSpoiltRows ? "unreadable cell" : "guessed time";
        }
        boolean dropped = drops(leaf, new Span(time, time + 1)) > 0
                || voidTimes.doubt.covers(time, time + 1)
                || ofAll.doubt.covers(time, time + 1);
        return dropped ? "dropped row" : "";
    }

    /** @param repeatsBefore no later than the time: a counted statement asks about all of its own span */
    void forgetBefore(long time, long repeatsBefore) {
        ofAll.forgetBefore(time);
        missed.forgetBefore(time);
        ofLeaves.forEach(voidTimes -> {
            voidTimes.forgetBefore(time);
            voidTimes.repeats.forgetBefore(repeatsBefore);
        });
    }

    @Override
    public List<Stateful> parts() {
        return List.of(ofLeaves, ofAll, missed);
    }
}

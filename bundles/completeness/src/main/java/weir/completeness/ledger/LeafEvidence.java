package weir.completeness.ledger;

import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.EvidenceOutput;
import weir.completeness.time.IntervalSet;

/** What a ledger has on one leaf within a span. It is reused: it holds until the ledger is next asked. */
public final class LeafEvidence implements EvidenceOutput {
    final IntervalSet expected = new IntervalSet();
    final IntervalSet vouched = new IntervalSet();
    final IntervalSet sent = new IntervalSet();
    double missing;
    int drops;
    private final IntervalSet gaps = new IntervalSet();
    private boolean wantsMissing;
    private long from;
    private long to;

    void reset(Span asked, boolean estimating) {
        from = asked.start();
        to = asked.end();
        wantsMissing = estimating;
        expected.clear();
        vouched.clear();
        sent.clear();
        missing = Double.NaN;
        drops = 0;
    }

    /** The times at which the leaf is in service. */
    public IntervalSet expected() {
        return expected;
    }

    /** Those of them at which no row is missing. */
    public IntervalSet vouched() {
        return vouched;
    }

    /** Notes rows that the query itself dropped, at the last expected millisecond up to a time, or else at the first. */
    public void voidNear(long time, int rows) {
        if (expected.isEmpty()) {
            return;
        }
        int next = expected.firstEndingAfter(time);
        boolean within = next < expected.size() && expected.start(next) <= time;
        long at = within ? time : next > 0 ? expected.end(next - 1) - 1 : expected.start(0);
        vouched.remove(at, at + 1);
        drops += rows;
    }

    /**
     * If it is expected without bound, counts all the time up to one before the first row as that millisecond, so that coverage stays a useful number.
     *
     * @return whether it was
     */
    public boolean clipEndless(long beforeFirstRow) {
        if (expected.isEmpty() || expected.start(0) != EventTime.BEGINNING) {
            return false;
        }
        long first = Math.min(beforeFirstRow, expected.end(0) - 1);
        boolean vouchedBefore = vouched.covers(EventTime.BEGINNING, first + 1);
        expected.remove(EventTime.BEGINNING, first);
        vouched.remove(EventTime.BEGINNING, vouchedBefore ? first : first + 1);
        return true;
    }

    /** The same for all the time from one after the last row. */
    public boolean clipEndlessFuture(long afterLastRow) {
        if (expected.isEmpty() || expected.end(expected.size() - 1) != EventTime.END) {
            return false;
        }
        long last = Math.max(afterLastRow, expected.start(expected.size() - 1));
        boolean vouchedAfter = vouched.covers(last, EventTime.END);
        expected.remove(last + 1, EventTime.END);
        vouched.remove(vouchedAfter ? last + 1 : last, EventTime.END);
        return true;
    }

    /** The expected times that are not vouched for. */
    public IntervalSet gaps() {
        gapsInto(gaps);
        return gaps;
    }

    /** Puts into a set the expected times that are not vouched for, in the place of what it had. */
    public void gapsInto(IntervalSet target) {
        target.setToDifference(expected, vouched);
    }

    /** About how many rows are missing, or NaN if nothing tells. A loss that several collectors saw counts once. */
    public double missing() {
        return drops > 0 && !(missing > drops) ? drops : missing;
    }

    /** How many rows the engine itself dropped. */
    public int drops() {
        return drops;
    }

    @Override
    public void vouch(long start, long end) {
        vouched.add(Math.max(start, from), Math.min(end, to));
    }

    @Override
    public void vouchForSending(long start, long end) {
        sent.add(Math.max(start, from), Math.min(end, to));
    }

    @Override
    public boolean wantsMissing() {
        return wantsMissing;
    }

    @Override
    public void missing(double rows) {
        missing = Double.isNaN(missing) ? rows : Math.max(missing, rows);
    }
}

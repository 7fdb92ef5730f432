package weir.completeness.evaluation;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.ledger.LeafEvidence;
import weir.completeness.roster.Roster;
import weir.completeness.time.DueTimeHeap;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.SparseIntSet;

/**
 * The share of some leaves that is vouched for, over a span that moves forward in small steps. A leaf's vouched and unvouched times
 * are linear in the span's two ends until one of these passes an edge of its evidence, so it is looked at only then, and when there is news
 * of it. The sums are whole numbers, and so equal those of a look at every leaf.
 */
final class SlidingCoverage {
    /** Up to here, a double holds every whole number. */
    private static final double EXACT = 0x1p52;

    /** A length is a constant, less a factor times the start, plus a factor times the end. */
    private static final int CONSTANT = 0;

    private static final int BY_START = 1;
    private static final int BY_END = 2;
    private static final int VOUCHED = 0;
    private static final int UNVOUCHED = 3;
    private static final int TERMS = 6;

    private final int[] leaves;
    private final long earliestService;
    private final long[] terms;
    private final long[] sums = new long[TERMS];

    /** By place among the leaves, the latest start and end for which its terms hold. */
    private final DueTimeHeap starts;

    private final DueTimeHeap ends;
    private final SparseIntSet stale = new SparseIntSet();
    private final IntConsumer markStale = stale::add;

    /** Null while no terms hold. */
    private @Nullable Span last;

    SlidingCoverage(int[] leaves, Roster roster) {
        earliestService = IntStream.of(leaves)
                .filter(leaf -> leaf < roster.size())
                .mapToLong(leaf -> roster.inService(leaf, new Span(EventTime.BEGINNING, EventTime.END))
                        .start())
                .filter(since -> since != EventTime.BEGINNING)
                .reduce(EventTime.END, Math::min);
        this.leaves = leaves;
        terms = new long[TERMS * leaves.length];
        starts = new DueTimeHeap(leaves.length);
        ends = new DueTimeHeap(leaves.length);
    }

    /** Notes news of the leaf at a place. */
    void revise(int place) {
        stale.add(place);
    }

    void reviseAll() {
        last = null;
    }

    /** Whether it can give the share of a region with its leaves. */
    boolean answers(ScopeLeavesAndTimeSpan region) {
        Span span = region.span();
        long start =
                span.start() == EventTime.BEGINNING ? Math.min(earliestService, region.beforeFirstRow()) : span.start();
        boolean isAnchored =
                span.start() != EventTime.BEGINNING || region.ledger().firstRow() < span.end();
        return region.failures() == null
                && isAnchored
                && ((double) span.end() - (double) start) * leaves.length < EXACT;
    }

    VouchedShare share(ScopeLeavesAndTimeSpan region) {
        Span span = region.span();
        if (last == null
                || span.start() < last.start()
                || span.end() < last.end()
                || (last.start() == EventTime.BEGINNING && span.start() != EventTime.BEGINNING)) {
            for (int place = 0; place < leaves.length; place++) {
                stale.add(place);
            }
        }
        last = span;
        starts.forEachBefore(span.start(), markStale);
        ends.forEachBefore(span.end(), markStale);
        for (int place : stale.take()) {
            look(place, region);
        }
        return new VouchedShare((double) length(VOUCHED, span), (double) length(UNVOUCHED, span), Double.NaN);
    }

    /** The products may overflow, and the sum is right all the same. */
    private long length(int of, Span span) {
        return sums[of + CONSTANT] - sums[of + BY_START] * span.start() + sums[of + BY_END] * span.end();
    }

    private void look(int place, ScopeLeavesAndTimeSpan region) {
        Span span = region.span();
        LeafEvidence evidence =
                region.ledger().evidenceStore().find(leaves[place], new Span(span.start(), EventTime.END), false);
        evidence.clipEndless(region.beforeFirstRow());
        IntervalSet vouched = evidence.vouched();
        IntervalSet gaps = evidence.gaps();
        setTerms(place, VOUCHED, vouched, span);
        setTerms(place, UNVOUCHED, gaps, span);
        long afterStart = Math.min(vouched.edgeAfter(span.start()), gaps.edgeAfter(span.start()));
        long afterEnd = Math.min(vouched.edgeAfter(span.end()), gaps.edgeAfter(span.end()));
        // The end passes an edge before the start does.
        starts.set(place, afterStart == afterEnd ? EventTime.END : afterStart);
        ends.set(place, afterEnd);
    }

    /** @param times none is before the span */
    private void setTerms(int place, int of, IntervalSet times, Span span) {
        long length = 0;
        long byEnd = 0;
        for (int index = 0; index < times.size() && times.start(index) <= span.end(); index++) {
            length += Math.min(times.end(index), span.end()) - times.start(index);
            byEnd = times.end(index) > span.end() ? 1 : 0;
        }
        long byStart = !times.isEmpty() && times.start(0) == span.start() ? 1 : 0;
        setTerm(place, of + CONSTANT, length + byStart * span.start() - byEnd * span.end());
        setTerm(place, of + BY_START, byStart);
        setTerm(place, of + BY_END, byEnd);
    }

    private void setTerm(int place, int term, long value) {
        sums[term] += value - terms[TERMS * place + term];
        terms[TERMS * place + term] = value;
    }

    long footprint() {
        return 400 + (long) Long.BYTES * terms.length + starts.footprint() + ends.footprint();
    }
}

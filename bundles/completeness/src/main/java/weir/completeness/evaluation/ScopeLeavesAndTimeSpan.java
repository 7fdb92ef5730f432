package weir.completeness.evaluation;

import org.jspecify.annotations.Nullable;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.LeafEvidence;

/**
 * The leaves and the span that one part of a scope has for one result row.
 *
 * @param failures null if no row has failed
 * @param sliding what is kept up of these leaves from one result to the next, if anything is
 */
public record ScopeLeavesAndTimeSpan(
        EvidenceLedger ledger,
        int[] leaves,
        Span span,
        boolean early,
        @Nullable FailedRowRange failures,
        @Nullable SlidingCoverage sliding) {
    public ScopeLeavesAndTimeSpan(
            EvidenceLedger ledger, int[] leaves, Span span, boolean early, @Nullable FailedRowRange failures) {
        this(ledger, leaves, span, early, failures, null);
    }

    /** The rows that had no answer, of which those before a time may be missing from the result. */
    public record FailedRowRange(FailedRowIndex rows, long before) {}

    /** Whether what is known of it is better kept for other rows than worked out again. */
    boolean isCostly() {
        return leaves.length > 1 && span.start() < span.end();
    }

    LeafEvidence find(int leaf) {
        return find(leaf, false);
    }

    LeafEvidence find(int leaf, boolean estimating) {
        LeafEvidence evidence = ledger.evidenceStore().find(leaf, span, early, estimating);
        if (failures != null && span.start() < failures.before) {
            failures.rows.removeFrom(
                    evidence, ledger.evidenceStore().roster(), leaf, new Span(span.start(), failures.before));
        }
        return evidence;
    }

    /** How much of it is vouched for, with no estimate of the missing rows. */
    public VouchedShare share() {
        if (span.start() >= span.end()) {
            return VouchedShare.EMPTY;
        }
        return sliding != null && sliding.answers(this)
                ? sliding.share(this)
                : totals(false).share();
    }

    /** @param estimating whether to count the missing and the dropped rows too */
    EvidenceCoverageTotals totals(boolean estimating) {
        if (span.start() >= span.end()) {
            return EvidenceCoverageTotals.NONE;
        }
        double vouched = 0;
        double unvouched = 0;
        double missing = Double.NaN;
        long drops = 0;
        for (int leaf : leaves) {
            LeafEvidence evidence = find(leaf, estimating);
            boolean endless = span.start() == EventTime.BEGINNING && evidence.clipEndless(beforeFirstRow());
            endless |= span.end() == EventTime.END && evidence.clipEndlessFuture(ledger.lastRow() + 1);
            vouched += evidence.vouched().length();
            double gaps = evidence.gaps().length();
            if (estimating) {
                missing = VouchedShare.sum(missing, unvouched, endless ? Double.NaN : evidence.missing(), gaps);
                drops += evidence.drops();
            }
            unvouched += gaps;
        }
        return new EvidenceCoverageTotals(
                vouched,
                unvouched,
                missing,
                drops,
                estimating ? ledger.evidenceStore().namelessDrops(span) : 0);
    }

    /** The millisecond that stands for all the time before the stream's first row. */
    long beforeFirstRow() {
        return (ledger.firstRow() == EventTime.END ? Math.min(span.end(), EventTime.LIMIT) : ledger.firstRow()) - 1;
    }

    void promise() {
        if (span.start() < span.end()) {
            ledger.evidenceStore().promise(leaves, span);
        }
    }
}

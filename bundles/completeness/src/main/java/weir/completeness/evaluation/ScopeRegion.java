package weir.completeness.evaluation;

import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.LeafEvidence;
import weir.completeness.time.IntervalSet;

/**
 * The leaves and the span that one part of a scope has for one result row.
 *
 * @param failures null if no row has failed
 */
public record ScopeRegion(
        EvidenceLedger ledger,
        int[] leaves,
        Span span,
        boolean early,
        @Nullable FailedRowRange failures) {
    /** The rows that had no answer, of which those before a time may be missing from the result. */
    public record FailedRowRange(FailedRowIndex rows, long before) {}

    LeafEvidence find(int leaf) {
        LeafEvidence evidence = ledger.evidenceStore().find(leaf, span, early);
        if (failures != null && span.start() < failures.before) {
            failures.rows.removeFrom(
                    evidence, ledger.evidenceStore().roster(), leaf, new Span(span.start(), failures.before));
        }
        return evidence;
    }

    /** The place of a leaf that has a gap, looking from a place on and around. */
    OptionalInt unprovedFrom(int place) {
        var gaps = new IntervalSet();
        return IntStream.range(place, place + leaves.length)
                .map(index -> index % leaves.length)
                .filter(index -> {
                    find(leaves[index]).gapsInto(gaps);
                    return !gaps.isEmpty();
                })
                .findFirst();
    }

    public VouchedShare prove() {
        return totals().share();
    }

    EvidenceTotals totals() {
        if (span.start() >= span.end()) {
            return EvidenceTotals.NONE;
        }

        // All the time before the first row counts as one millisecond, so that coverage stays a useful number.
        long prehistory = span.start() == EventTime.BEGINNING
                ? ledger.rowSpan().map(Span::start).orElse(span.end()) - 1
                : EventTime.BEGINNING;
        double vouched = 0;
        double unvouched = 0;
        double missing = Double.NaN;
        long drops = 0;
        for (int leaf : leaves) {
            LeafEvidence evidence = find(leaf);
            IntervalSet expected = evidence.expected();
            IntervalSet proved = evidence.vouched();
            boolean endless = !expected.isEmpty() && expected.start(0) == EventTime.BEGINNING;
            if (endless) {
                boolean provedBefore = proved.covers(EventTime.BEGINNING, Math.min(prehistory + 1, expected.end(0)));
                long from = Math.min(prehistory, expected.end(0) - 1);
                expected.remove(EventTime.BEGINNING, from);
                proved.remove(EventTime.BEGINNING, provedBefore ? from : from + 1);
            }
            vouched += proved.length();
            boolean whole = expected.size() == 1 && proved.covers(expected.start(0), expected.end(0));
            double gaps = whole ? 0 : expected.without(proved).length();
            missing = VouchedShare.sum(missing, unvouched, endless ? Double.NaN : evidence.missing(), gaps);
            unvouched += gaps;
            drops += evidence.drops();
        }
        return new EvidenceTotals(
                vouched, unvouched, missing, drops, ledger.evidenceStore().namelessDrops(span));
    }

    void promise() {
        for (int index = 0; index < leaves.length && span.start() < span.end(); index++) {
            ledger.evidenceStore().promise(leaves[index], span);
        }
    }
}

package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.completeness.scope.LabelScope;

/** A scope held against the ledgers for one result row. It holds until they read on. */
public final class ScopeCoverage {
    private final LabelScope scope;
    private final List<ScopeRegion> areas;

    private final VouchedShare proof;
    private final Map<Boolean, Optional<String>> summaries = new HashMap<>();
    private boolean promised;

    /** @param places for each of the scope's parts, that of its area */
    ScopeCoverage(LabelScope scope, List<ScopeRegion> areas, int[] places) {
        this.scope = scope;
        this.areas = areas;
        var proofs = new ArrayList<VouchedShare>(places.length);
        for (int place : places) {
            proofs.add(areas.get(place).prove());
        }
        proof = areas.isEmpty() && scope.equals(LabelScope.ofTables()) ? VouchedShare.FULL : VouchedShare.of(scope, proofs.iterator());
    }

    public VouchedShare proof() {
        return proof;
    }

    /** Those behind its proof, where its scope has one part. */
    public EvidenceTotals findings() {
        return areas.get(0).findings();
    }

    /** In words, what is vouched for, or what is not. Null if there is no such part. */
    public @Nullable String parts(boolean vouched) {
        return summaries
                .computeIfAbsent(vouched, unused -> {
                    var summary = new CoverageText(vouched);
                    if (scope.hasUnknown()) {
                        summary.addUnknown();
                    }
                    boolean severalStreams =
                            areas.stream().map(ScopeRegion::ledger).distinct().count() > 1;
                    areas.forEach(area -> summary.add(area, severalStreams));
                    return Optional.ofNullable(summary.text());
                })
                .orElse(null);
    }

    /** Its label is given out for good. If that is COMPLETE, a row that turns up in the scope belies the evidence. */
    public void giveOut() {
        if (!promised && proof.isComplete()) {
            promised = true;
            areas.forEach(ScopeRegion::promise);
        }
    }
}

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
    private final List<ScopeRegion> regions;

    private final VouchedShare share;
    private final Map<Boolean, Optional<String>> summaries = new HashMap<>();
    private boolean promised;

    /** @param places for each of the scope's parts, that of its area */
    ScopeCoverage(LabelScope scope, List<ScopeRegion> regions, int[] places) {
        this.scope = scope;
        this.regions = regions;
        var shares = new ArrayList<VouchedShare>(places.length);
        for (int place : places) {
            shares.add(regions.get(place).prove());
        }
        share = regions.isEmpty() && scope.equals(LabelScope.ofTables())
                ? VouchedShare.FULL
                : VouchedShare.of(scope, shares.iterator());
    }

    public VouchedShare share() {
        return share;
    }

    /** Those behind its proof, where its scope has one part. */
    public EvidenceTotals totals() {
        return regions.get(0).totals();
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
                            regions.stream().map(ScopeRegion::ledger).distinct().count() > 1;
                    regions.forEach(region -> summary.add(region, severalStreams));
                    return Optional.ofNullable(summary.text());
                })
                .orElse(null);
    }

    /** Its label is given out for good. If that is COMPLETE, a row that turns up in the scope belies the evidence. */
    public void giveOut() {
        if (!promised && share.isComplete()) {
            promised = true;
            regions.forEach(ScopeRegion::promise);
        }
    }
}

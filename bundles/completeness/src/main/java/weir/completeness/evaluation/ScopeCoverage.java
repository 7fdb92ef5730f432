package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.completeness.scope.LabelScope;

/** A scope held against the ledgers for one result row. It holds until they read on. */
public final class ScopeCoverage {
    private final LabelScope scope;
    private final List<ScopeLeavesAndTimeSpan> regions;

    private final int[] places;
    private @Nullable VouchedShare share;
    private @Nullable VouchedShare estimated;
    private @Nullable EvidenceCoverageTotals totals;
    private @Nullable Map<Boolean, Optional<String>> summaries;
    private boolean promised;

    /** @param places for each of the scope's parts, that of its region */
    ScopeCoverage(LabelScope scope, List<ScopeLeavesAndTimeSpan> regions, int[] places) {
        this.scope = scope;
        this.regions = regions;
        this.places = places;
    }

    /** It has no estimate of the missing rows. */
    public VouchedShare share() {
        if (share == null) {
            share = combine(ScopeLeavesAndTimeSpan::share);
        }
        return share;
    }

    /** About how many rows are missing, or null if nothing tells. */
    public @Nullable Long missingRows() {
        if (estimated == null) {
            estimated = share().isComplete()
                    ? share()
                    : combine(region -> region.totals(true).share());
        }
        return estimated.missingRows();
    }

    private VouchedShare combine(Function<ScopeLeavesAndTimeSpan, VouchedShare> shareOf) {
        if (scope instanceof LabelScope.StreamScope) {
            return shareOf.apply(regions.get(0));
        }
        var shares = new ArrayList<VouchedShare>(places.length);
        for (int place : places) {
            shares.add(shareOf.apply(regions.get(place)));
        }
        return regions.isEmpty() && scope.equals(LabelScope.ofTables())
                ? VouchedShare.FULL
                : VouchedShare.of(scope, shares.iterator());
    }

    /** Those behind its share, where its scope has one part. */
    public EvidenceCoverageTotals totals() {
        if (totals == null) {
            totals = regions.get(0).totals(true);
        }
        return totals;
    }

    /** In words, what is vouched for, or what is not. Null if there is no such part. */
    public @Nullable String parts(boolean vouched) {
        if (summaries == null) {
            summaries = new HashMap<>();
        }
        return summaries
                .computeIfAbsent(vouched, unused -> {
                    var summary = new CoverageDescriber(vouched);
                    if (scope.hasUnknown()) {
                        summary.addUnknown();
                    }
                    boolean severalStreams = regions.stream()
                                    .map(ScopeLeavesAndTimeSpan::ledger)
                                    .distinct()
                                    .count()
                            > 1;
                    regions.forEach(region -> summary.add(region, severalStreams));
                    return Optional.ofNullable(summary.text());
                })
                .orElse(null);
    }

    /** Its label is given out for good. If that is COMPLETE, a row that turns up in the scope belies the evidence. */
    public void giveOut() {
        if (!promised && share().isComplete()) {
            promised = true;
            for (int index = 0; index < regions.size(); index++) {
                regions.get(index).promise();
            }
        }
    }
}

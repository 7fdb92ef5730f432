package weir.completeness.judge;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.completeness.scope.Scope;

/** A scope held against the ledgers for one result row. It holds until they read on. */
public final class Verdict {
    private final Scope scope;
    private final List<Area> areas;
    private final ToIntFunction<Scope> numberOf;
    private final Proof proof;
    private final Map<Boolean, Optional<String>> summaries = new HashMap<>();
    private boolean promised;

    /** @param numberOf gives a part's place among the areas */
    Verdict(Scope scope, List<Area> areas, ToIntFunction<Scope> numberOf) {
        this.numberOf = numberOf;
        this.scope = scope;
        this.areas = areas;
        proof = areas.isEmpty() && scope.equals(Scope.ofTables()) ? Proof.FULL : prove(scope);
    }

    private Proof prove(Scope some) {
        if (some instanceof Scope.Part) {
            return areas.get(numberOf.applyAsInt(some)).prove();
        }
        Stream<Proof> proofs = some.scopes().stream().map(this::prove);
        return some instanceof Scope.Together
                ? proofs.reduce(Proof.EMPTY, Proof::plus)
                : proofs.reduce(Proof::least).orElse(Proof.NONE);
    }

    public Proof proof() {
        return proof;
    }

    /** In words, what is vouched for, or what is not. Null if there is no such part. */
    public @Nullable String parts(boolean vouched) {
        return summaries
                .computeIfAbsent(vouched, unused -> {
                    var summary = new Summary(vouched);
                    if (hasUnknown(scope)) {
                        summary.addUnknown();
                    }
                    boolean severalStreams =
                            areas.stream().map(Area::ledger).distinct().count() > 1;
                    areas.forEach(area -> summary.add(area, severalStreams));
                    return Optional.ofNullable(summary.text());
                })
                .orElse(null);
    }

    private static boolean hasUnknown(Scope scope) {
        return scope instanceof Scope.Unknown || scope.scopes().stream().anyMatch(Verdict::hasUnknown);
    }

    /** Its label is given out for good. If that is COMPLETE, a row that turns up in the scope belies the evidence. */
    public void giveOut() {
        if (!promised && proof.isComplete()) {
            promised = true;
            areas.forEach(Area::promise);
        }
    }
}

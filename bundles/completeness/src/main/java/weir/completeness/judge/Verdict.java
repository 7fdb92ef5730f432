package weir.completeness.judge;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.completeness.scope.Scope;

/** A scope held against the ledgers for one result row. It holds until they read on. */
public final class Verdict {
    private final Scope scope;
    private final Map<Scope.Part, Area> areas;
    private final Proof proof;
    private final Map<Boolean, Optional<String>> summaries = new HashMap<>();
    private boolean promised;

    Verdict(Scope scope, Map<Scope.Part, Area> areas) {
        this.scope = scope;
        this.areas = areas;
        proof = scope.equals(Scope.ofTables()) ? Proof.FULL : prove(scope);
    }

    private Proof prove(Scope some) {
        if (some instanceof Scope.Part part) {
            return Objects.requireNonNull(areas.get(part)).prove();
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
                            areas.values().stream().map(Area::ledger).distinct().count() > 1;
                    areas.values().forEach(area -> summary.add(area, severalStreams));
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
            areas.values().forEach(Area::promise);
        }
    }
}

package weir.completeness.evaluation;

import weir.api.operator.OperatorContext;
import weir.api.plugin.Parameter;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.completeness.ledger.EvidenceLedger;

/** The limit on how many successive windows are given for a time in which a stream has no row. */
public final class EmptyWindowCountLimit {
    public static final Parameter MOST = Parameter.withDefault(
            "max_empty_windows",
            Parameter.Kind.INTEGER,
            "100000",
            "how many successive windows with no row at all INCLUDE EMPTY or a watch gives");

    private final Slicing slicing;
    private final long most;
    private final Warnings warnings;

    public EmptyWindowCountLimit(Slicing slicing, OperatorContext context) {
        this.slicing = slicing;
        most = context.settings().integer(MOST);
        warnings = context.warnings();
    }

    /** @throws RunException if too many windows lie wholly between two times of a finite stream */
    public void refuseLeap(EvidenceLedger ledger, long from, long to) {
        if (areTooMany(from, to)) {
            throw new RunException(describe(ledger, from, to)
                    + "; if a time there is wrong, bound the time with WHERE, and else raise the setting");
        }
    }

    /** Whether the windows that lie wholly between two times of a live stream are to be left out. It then warns. */
    public boolean skips(EvidenceLedger ledger, long from, long to) {
        if (!areTooMany(from, to)) {
            return false;
        }
        warnings.warn(
                "leaps in the time of " + ledger.account().stream().name(),
                describe(ledger, from, to) + "; they are left out, so raise the setting if such a silence is real");
        return true;
    }

    private boolean areTooMany(long from, long to) {
        long empty = 0;
        for (Span window = slicing.windowEndingAfter(from);
                window.end() <= to;
                window = slicing.windowEndingAfter(window.end())) {
            if (window.start() > from && ++empty > most) {
                return true;
            }
        }
        return false;
    }

    private String describe(EvidenceLedger ledger, long from, long to) {
        return ledger.account().stream().name() + " has no row from about "
                + ledger.evidenceStore().shown(from) + " to "
                + ledger.evidenceStore().shown(to)
                + ", which is more empty windows than max_empty_windows (" + most + ")";
    }
}

package weir.engine.runtime.compatibility;

import java.nio.BufferUnderflowException;
import java.util.Set;
import java.util.function.Predicate;
import weir.api.operator.Operator;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.engine.planner.plan.PlannedQuery;

/**
 * Decides whether old state fits. Each method throws a {@link RunException} that says why it does not, so state is never dropped or reset
 * in silence.
 */
public final class StateCompatibility {
    private StateCompatibility() {}

    /** Saved state must be that of just the steps which are to go on from it. */
    public static void requireSameSteps(String query, Set<StepId> saved, Set<StepId> planned) {
        if (!saved.equals(planned)) {
            throw new RunException("the saved state of " + query + " is that of other steps than its plan has;"
                    + " put back the query, the time zone and the shards that it had, or start anew in another folder");
        }
    }

    /**
     * Finds the step of a running plan whose state each step of its next plan takes, as under an edited ontology.
     *
     * @param holdsState tells whether a running step has any
     */
    public static StepMatching match(Plan running, PlannedQuery next, Predicate<Plan> holdsState) {
        return new StepMatching(running, next.plan(), next.environment(), holdsState);
    }

    /** Gives an operator its state, of which it must know the version and read just what was written. */
    public static void restore(Operator operator, byte[] state, int version) {
        if (operator.stateVersion() < version) {
            throw new RunException(
                    "the state has version " + version + ", and it reads only up to " + operator.stateVersion());
        }
        var in = new StateReader(state, version);
        try {
            operator.restore(in);
        } catch (BufferUnderflowException | IndexOutOfBoundsException tooShort) {
            throw new RunException("it expects more state than was saved", tooShort);
        }
        if (!in.isAtEnd()) {
            throw new RunException("it reads only part of the state that was saved");
        }
    }
}

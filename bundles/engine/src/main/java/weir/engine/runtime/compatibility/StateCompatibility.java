package weir.engine.runtime.compatibility;

import java.nio.BufferUnderflowException;
import java.util.Set;
import java.util.function.Predicate;
import weir.api.operator.Operator;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * Decides whether old state fits. Each method throws a {@link RunException} that says why it does not, so state is never dropped or reset
 * in silence.
 */
public final class StateCompatibility {
    private StateCompatibility() {}

    /**
     * Whether today's plan can go on from the state of a saved one, as it can if each step has kept its id. If not, the query is the same
     * and only a rewrite has changed what some step keeps, so the saved plan goes on.
     */
    public static boolean fitsTodaysPlan(SavedClusterQueryPlan saved, SavedClusterQueryPlan today) {
        if (saved.shards() != today.shards()) {
            throw new RunException(
                    "it has " + saved.shards() + " shards, which cannot change; give the job's --shards");
        }
        var before = new PlanDigest(saved.plan());
        var now = new PlanDigest(today.plan());
        boolean sameSteps = before.ofResult().equals(now.ofResult())
                && StepId.required(before.ids().values())
                        .equals(StepId.required(now.ids().values()));
        if (!saved.surroundings().equals(today.surroundings())
                || !(sameSteps || saved.query().equals(today.query()))) {
            throw otherQueries();
        }
        return sameSteps;
    }

    public static RunException otherQueries() {
        return new RunException(
                "it has the state of other queries, or of another time zone or kind of sink; put those back, or start anew in another folder");
    }

    /** State must not be of a later format than today's. */
    public static void requireKnownFormat(int format) {
        if (format > ChecksummedSections.VERSION) {
            throw new RunException("the saved state was written by a later version of Weir; use that");
        }
    }

    /** Every saved state must have a step to go on from it, and every step that is not optional must have been saved. */
    public static void requireSameSteps(String query, Set<StepId> saved, Set<StepId> planned) {
        if (!planned.containsAll(saved) || !saved.containsAll(StepId.required(planned))) {
            throw new RunException("the saved state of " + query + " is that of other steps than its plan has;"
                    + " put back the query, the time zone and the shards that it had, or start anew in another folder");
        }
    }

    /**
     * Finds the step of a running plan whose state each step of its next plan takes, as under an edited ontology.
     *
     * @param holdsState tells whether a running step has any
     */
    public static ReplannedStepMatcher match(Plan running, PlannedQuery next, Predicate<Plan> holdsState) {
        return new ReplannedStepMatcher(running, next.plan(), next.environment(), holdsState);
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

package weir.engine.runtime.compatibility;

import java.util.Collection;
import java.util.Map;
import weir.api.plan.Plan;

/**
 * The name under which a step's state is saved. It is a digest of what the step computes from which rows, so it is the same wherever the
 * step stands in a plan, and however the filters and projections before it are split, merged or ordered. It needs no plug-in.
 */
public record StepId(String text) {
    /** The ids of a plan's steps, each after its inputs. A plain filter or projection has no state, and so has none. */
    public static Map<Plan, StepId> ofSteps(Plan plan) {
        return new PlanDigest(plan).ids();
    }

    /** One name for some steps together, in any order. */
    public static String nameOf(Collection<StepId> steps) {
        return PlanDigest.digestOf(steps.stream().map(StepId::text).sorted().toList());
    }

    @Override
    public String toString() {
        return text;
    }
}

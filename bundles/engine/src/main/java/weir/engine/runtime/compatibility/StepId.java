package weir.engine.runtime.compatibility;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import weir.api.plan.Plan;

/**
 * The name under which a step's state is saved. It is a digest of what the step computes from which rows, so it is the same wherever the
 * step stands in a plan, and however the filters and projections before it are split, merged or ordered. It needs no plug-in.
 */
public record StepId(String text) {
    /** How the id of a plain filter or projection begins. */
    static final String OPTIONAL = "optional ";

    /** The ids of a plan's steps, each after its inputs. */
    public static Map<Plan, StepId> ofSteps(Plan plan) {
        return new PlanDigest(plan).ids();
    }

    /**
     * Whether it names a plain filter or projection. An optimiser adds and removes those freely, and only a plug-in's replacement of one
     * has state, so such a step is saved only while it holds some.
     */
    public boolean isOptional() {
        return text.startsWith(OPTIONAL);
    }

    static Set<StepId> required(Collection<StepId> steps) {
        return steps.stream().filter(id -> !id.isOptional()).collect(Collectors.toSet());
    }

    /** One name for some steps together, in any order. The optional ones have no say. */
    public static String nameOf(Collection<StepId> steps) {
        return PlanDigest.digestOf(
                required(steps).stream().map(StepId::text).sorted().toList());
    }

    @Override
    public String toString() {
        return text;
    }
}

package weir.api.property;

import org.osgi.annotation.versioning.ProviderType;
import weir.api.plan.Plan;

/** Gives the properties of any plan. They are derived once for each distinct step, so asking again is cheap. One thread uses it. */
@ProviderType
@FunctionalInterface
public interface PlanPropertyLookup {
    PlanProperties properties(Plan plan);
}

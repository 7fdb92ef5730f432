package weir.engine.planner.plan;

import weir.api.plan.CommonParameters;
import weir.api.plan.Plan;

/** The label steps that version 1.0 planned, whose scopes may be too narrow. The mark is stored with a plan, until that is made again. */
public final class OutdatedLabels {
    private static final String KIND = "label";

    private OutdatedLabels() {}

    /** The plan keeps its steps and their order, so their stored states still fit. */
    public static PlannedQuery marked(PlannedQuery query) {
        return query.replanned(new QueryPlanner.OptimisedPlan(withMark(query.plan(), true), query.rewrites()));
    }

    public static boolean areIn(Plan plan) {
        return plan.steps().stream().anyMatch(step -> step.parameters().flag(CommonParameters.OUTDATED));
    }

    static Plan unmarked(Plan plan) {
        return withMark(plan, false);
    }

    private static Plan withMark(Plan plan, boolean mark) {
        return plan.transform(step -> step.is(KIND)
                ? step.withParameters(step.parameters().with(CommonParameters.OUTDATED, mark ? Boolean.TRUE : null))
                : step);
    }
}

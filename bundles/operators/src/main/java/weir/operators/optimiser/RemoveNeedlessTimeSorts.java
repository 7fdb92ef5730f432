package weir.operators.optimiser;

import weir.api.algebra.TimeSort;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.TimeOrder;

/** Drops the step that puts rows in order of time where they come in order anyway. */
public final class RemoveNeedlessTimeSorts implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("skip-reordering", "Does not sort rows that come in order of time.");
    }

    @Override
    public Phase phase() {
        return Phase.IMPLEMENT;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        return plan.transform(step ->
                step.is(TimeSort.KIND) && context.properties(step.input()).order() == TimeOrder.SORTED
                        ? step.input()
                        : step);
    }
}

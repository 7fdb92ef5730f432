package weir.operators.optimiser;

import weir.api.algebra.Lag;
import weir.api.algebra.TimeSort;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.operator.Lineage;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.TimeOrder;
import weir.api.syntax.PlanVersionSetting;

/** Gives each step that reads earlier rows its input in order of time, since labels take "earlier" to mean that. */
public final class SortInputsOfHistorySteps implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("order-histories", "Sorts rows by time for a step that reads earlier ones.");
    }

    @Override
    public Phase phase() {
        return Phase.ADD_COLUMNS;
    }

    /** LAG has the order that its query asks for. */
    @Override
    public Plan apply(Plan plan, PlanContext context) {
        if (PlanVersionSetting.isVersion1(context.settings())) {
            return plan;
        }
        return plan.transform(step -> {
            Lineage lineage = Lineage.of(step, context);
            return lineage.history().isPresent()
                            && !(lineage instanceof Lag)
                            && context.properties(step.input()).order() == TimeOrder.UNSORTED
                    ? step.withInput(new TimeSort(step.input()).plan())
                    : step;
        });
    }
}

package weir.operators.join.order;

import java.util.HashMap;
import java.util.Map;
import weir.api.algebra.Project;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Joins inputs in an order in which each has a key in common with those before it. Joins that have one as they are written stay so. */
public final class OrderJoins implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("order-joins", "Orders inner joins so that conditions connect them.");
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public boolean changesState() {
        return true;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        return plan.steps().stream().anyMatch(InnerJoins::canMove) ? ordered(plan, new HashMap<>()) : plan;
    }

    /** From the top down, since the conditions of a join may stand far above it. */
    private static Plan ordered(Plan step, Map<Plan, Plan> done) {
        Plan result = done.get(step);
        if (result == null) {
            result = InnerJoins.under(step)
                    .map(joins -> reordered(step, joins, done))
                    .orElseGet(() -> step.withInputs(step.inputs().stream()
                            .map(input -> ordered(input, done))
                            .toList()));
            done.put(step, result);
        }
        return result;
    }

    private static Plan reordered(Plan top, InnerJoins joins, Map<Plan, Plan> done) {
        return joins.inBetterOrder(input -> ordered(input, done))
                .map(better -> new Project(better, Project.keeping(top).columns()).plan())
                .orElseGet(() -> joins.asWritten(top, input -> ordered(input, done)));
    }
}

package weir.operators.optimiser;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Project;
import weir.api.algebra.RowGrouping;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Has an aggregate cut time into slices itself, so that no row is kept, nor copied into each window that holds it. */
public final class UseSlicedWindowAggregates implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("slice-aggregates", "Aggregates timed windows in slices, without keeping their rows.");
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        return plan.transform(step -> step.is(Aggregate.KIND)
                        && Aggregate.of(step).extent() == RowGrouping.STEP
                        && Aggregate.of(step).slicedBy() == null
                ? sliced(step).orElse(step)
                : step);
    }

    private static Optional<Plan> sliced(Plan step) {
        Aggregate aggregate = Aggregate.of(step);
        return AggregateToWindowPlanPath.under(aggregate)
                .filter(path -> boundsOnlyPass(path, step))
                .map(path -> new Aggregate(
                                path.over(path.window().input(), UseSlicedWindowAggregates::withoutBounds),
                                RowGrouping.STEP,
                                aggregate.bounds(),
                                aggregate.keys(),
                                aggregate.measures(),
                                path.window().window(),
                                null,
                                aggregate.openings(),
                                false,
                                aggregate.isDomain())
                        .plan());
    }

    /** Whether nothing is computed from the window's bounds on their way into the aggregate's own. */
    private static boolean boundsOnlyPass(AggregateToWindowPlanPath path, Plan aggregate) {
        Map<String, Integer> bounds = new HashMap<>();
        List<String> original = path.window().bounds().names();
        for (String name : original) {
            bounds.put(name, original.indexOf(name));
        }
        for (Plan step : path.between()) {
            if (step.is(Project.KIND)) {
                var renamed = new HashMap<String, Integer>();
                for (Assignment column : Project.of(step).columns()) {
                    if (column.expression() instanceof Expression.Reference from && bounds.containsKey(from.name())) {
                        renamed.put(column.name(), bounds.get(from.name()));
                    } else if (!Collections.disjoint(column.expression().columns(), bounds.keySet())) {
                        return false;
                    }
                }
                bounds = renamed;
            } else if (readsAny(step, bounds.keySet())) {
                return false;
            }
        }
        return !readsAny(aggregate, bounds.keySet())
                && Aggregate.of(aggregate).bounds().names().stream()
                        .map(bounds::get)
                        .toList()
                        .equals(List.of(0, 1));
    }

    private static boolean readsAny(Plan step, Set<String> columns) {
        return step.parameters().expressions().stream()
                .anyMatch(expression -> !Collections.disjoint(expression.columns(), columns));
    }

    private static List<Assignment> withoutBounds(List<Assignment> columns, Schema input) {
        return columns.stream()
                .filter(column -> column.expression().columns().stream().allMatch(input::has))
                .toList();
    }
}

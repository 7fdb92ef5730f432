package weir.operators.optimiser;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.Unnest;
import weir.api.algebra.WindowStep;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Plan;

/**
 * The way from an aggregate down to its timed window, where every step between treats each row by itself.
 *
 * @param between those steps, from the window up
 */
record AggregateToWindowPlanPath(WindowStep window, List<Plan> between) {
    static Optional<AggregateToWindowPlanPath> under(Aggregate aggregate) {
        var between = new ArrayDeque<Plan>();
        Plan step = aggregate.input();
        while (step.is(Filter.KIND) || step.is(Project.KIND) || step.is(Unnest.KIND) || isLookup(step)) {
            between.addFirst(step);
            step = step.inputs().get(streamSide(step));
        }
        return step.is(WindowStep.KIND) && WindowStep.of(step).shape() == WindowStep.Shape.TIMED
                ? Optional.of(new AggregateToWindowPlanPath(WindowStep.of(step), List.copyOf(between)))
                : Optional.empty();
    }

    /** The steps between, over other rows, with each projection's columns changed. */
    Plan over(Plan rows, BiFunction<List<Assignment>, Schema, List<Assignment>> columns) {
        Plan plan = rows;
        for (Plan step : between) {
            if (step.is(Project.KIND)) {
                plan = new Project(plan, columns.apply(Project.of(step).columns(), plan.schema())).plan();
            } else {
                var inputs = new ArrayList<>(step.inputs());
                inputs.set(streamSide(step), plan);
                plan = step.withInputs(inputs);
            }
        }
        return plan;
    }

    private static boolean isLookup(Plan step) {
        return step.is(Join.KIND) && Join.of(step).isLookup();
    }

    private static int streamSide(Plan step) {
        return step.is(Join.KIND) && Join.of(step).table() == Join.Side.LEFT ? 1 : 0;
    }
}

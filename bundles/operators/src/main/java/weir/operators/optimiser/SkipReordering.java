package weir.operators.optimiser;

import weir.api.algebra.Filter;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.TimeSort;
import weir.api.algebra.Union;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Drops the step that puts rows in order of time where they come in order anyway. */
public final class SkipReordering implements Rewrite {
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
        return plan.transform(step -> step.is(TimeSort.KIND) && isOrdered(step.input()) ? step.input() : step);
    }

    private static boolean isOrdered(Plan step) {
        return switch (step.kind()) {
            case Scan.KIND -> Scan.of(step).isOrdered();
            case TimeSort.KIND, Union.KIND -> true;
            case Filter.KIND, Project.KIND, Lag.KIND, SheddingSteps.KIND, SheddingSteps.CHOOSE, SheddingSteps.NUMBER ->
                isOrdered(step.input());
            default -> false;
        };
    }
}

package weir.operators.optimiser;

import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.operators.changes.RelationChangesKind;

/** Tells a moving aggregate that its retractions are not needed: ISTREAM drops them, and none could cancel an insertion. */
public final class SkipUnneededRetractions implements Rewrite {
    @Override
    public Description describe() {
        return Description.of(
                "skip-retractions", "Has a moving aggregate give only its new rows, where no others are read.");
    }

    @Override
    public Phase phase() {
        return Phase.IMPLEMENT;
    }

    @Override
    public boolean changesState() {
        return true;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        var consumers = new PlanStepConsumerIndex(plan);
        return plan.transform(
                step -> step.is(RelationChanges.KIND) && dropsAllRetractions(RelationChanges.of(step), context)
                        ? step.withInput(withoutRetractions(step.input(), consumers))
                        : step);
    }

    private static boolean dropsAllRetractions(RelationChanges changes, PlanContext context) {
        return changes.give() == RelationChanges.Give.ISTREAM
                && changes.extent() == RowGrouping.INSTANT
                && RelationChangesKind.isNet(changes.input(), changes.columns().names(), context);
    }

    private static Plan withoutRetractions(Plan step, PlanStepConsumerIndex consumers) {
        if (consumers.isShared(step)) {
            return step;
        }
        if (step.is(Project.KIND) || step.is(Filter.KIND)) {
            return step.withInput(withoutRetractions(step.input(), consumers));
        }
        return step.is(Aggregate.KIND) ? Aggregate.of(step).withoutRetractions().plan() : step;
    }
}

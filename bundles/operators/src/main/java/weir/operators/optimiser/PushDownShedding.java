package weir.operators.optimiser;

import weir.api.algebra.SheddingSteps;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.operator.Lineage;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Drops the rows that are shed before columns are worked out for them which no shedder, history or ledger reads. */
public final class PushDownShedding implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("shed-early", "Works out no needless column for a row that is shed.");
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        var consumers = new PlanStepConsumerIndex(plan);
        return plan.transform(step -> step.is(SheddingSteps.KIND)
                ? lowered(step, consumers, context)
                : step.is(SheddingSteps.DROPPED) ? step.withInput(lastToDrop(step.input())) : step);
    }

    /** DROPPED reads no column that is added after that. */
    private static Plan lastToDrop(Plan rows) {
        return rows.is(SheddingSteps.KIND) || rows.carriedInputs() != 1 ? rows : lastToDrop(rows.input());
    }

    private static Plan lowered(Plan shed, PlanStepConsumerIndex consumers, PlanContext context) {
        Plan below = shed.input();
        Lineage lineage = Lineage.of(below, context);
        boolean passes = below.carriedInputs() == 1
                && lineage.keepsEachRow()
                && lineage.history().isEmpty()
                && !below.is(SheddingSteps.CHOOSE)
                && !consumers.isShared(below);
        return passes ? below.withInput(lowered(shed.withInput(below.input()), consumers, context)) : shed;
    }
}

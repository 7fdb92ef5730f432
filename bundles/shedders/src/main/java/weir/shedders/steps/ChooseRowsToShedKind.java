package weir.shedders.steps;

import java.util.List;
import java.util.stream.Stream;
import weir.api.algebra.SheddingSteps;
import weir.api.operator.Lineage;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.StepPropertyDeclarer;

/** Runs the first step of {@link SheddingSteps}. */
public final class ChooseRowsToShedKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(SheddingSteps.CHOOSE, "Each row with the chance that a shedder gave it.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new ChooseRowsToShedOperator(step, context);
    }

    /** Its column may depend on earlier rows, but a ledger reads that column itself, and no result rests on it otherwise. */
    @Override
    public Lineage lineage(Plan step) {
        return new Lineage.RowByRow();
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        SheddingSpec sheddingSpec = SheddingSpec.of(step);
        return Stream.concat(sheddingSpec.arguments().expressions().stream(), sheddingSpec.leaf().stream())
                .toList();
    }

    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        properties.keepsOrder();
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.InStep();
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.CARRIED;
    }

    @Override
    public String explain(Plan step) {
        return "by " + SheddingSpec.of(step).inWords();
    }
}

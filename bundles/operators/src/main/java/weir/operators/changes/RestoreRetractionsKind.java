package weir.operators.changes;

import java.util.List;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.StepPropertyDeclarer;
import weir.operators.relational.RelationalOperatorFactory;

/**
 * Makes a relation again of rows that were made from a relation's insertions. Its first input is those rows, and its second the
 * relation, whose columns they still have.
 */
public final class RestoreRetractionsKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(
                "retractions", "Retracts each row when the row that it was made from leaves its relation.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new RelationalOperatorFactory(step, List.of()).byInstant(new RestoreRetractionsComputation(step), 2);
    }

    @Override
    public Lineage lineage(Plan step) {
        return new Lineage.RowByRow();
    }

    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        properties.retracts(true);
    }

    @Override
    public Sharding sharding(Plan step) {
        return Sharding.ONE_TASK;
    }

    @Override
    public String explain(Plan step) {
        return "as its rows leave the relation";
    }
}

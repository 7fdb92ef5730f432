package weir.operators.changes;

import java.util.stream.IntStream;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.StepPropertyDeclarer;
import weir.api.property.TemporalForm;

/** Leaves out a relation's retractions. {@link RestoreRetractionsKind} puts them back. */
public final class DropRetractionsKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of("insertions", "The rows that enter a relation.");
    }

    @Override
    public Operator.Stateless create(Plan step, OperatorContext context) {
        return (input, rows, out) -> out.emit(rows.take(IntStream.range(0, rows.size())
                .filter(row -> !rows.isRetraction(row))
                .toArray()));
    }

    @Override
    public Lineage lineage(Plan step) {
        return new Lineage.RowByRow();
    }

    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        properties.retracts(false).form(TemporalForm.STREAM);
    }

    @Override
    public String explain(Plan step) {
        return "of a relation";
    }
}

package weir.operators.simple;

import java.util.List;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.operators.plan.ExplainTextFragments;

/** Copies each row's event time into a column, where it outlives a window's change of that time. */
public final class AppendEventTimeKind implements OperatorKind {
    private static final String KIND = "stamp";

    public static Plan plan(Plan input, Field column) {
        return Plan.carrying(KIND, Parameters.NONE, List.of(input), Schema.of(column));
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "Each row with its event time as a column.");
    }

    @Override
    public Operator.Stateless create(Plan step, OperatorContext context) {
        return (input, rows, out) -> out.emit(rows.plus(List.of(new LongColumn(Type.BIGINT, rows.times(), null))));
    }

    @Override
    public Lineage lineage(Plan step) {
        return new Lineage.RowByRow();
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.CARRIED;
    }

    @Override
    public String explain(Plan step) {
        return ExplainTextFragments.listed("as", step.own().names());
    }
}

package weir.quality.steps;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import weir.api.function.Evaluator;
import weir.api.operator.Lineage;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/** A step that keeps no state, and appends one column that depends on each row alone. */
public abstract class PerRowMetricOperator implements OperatorKind {
    /** The appended column. */
    protected abstract Evaluator column(Plan step, OperatorContext context);

    /** What {@code explain} says of the column. */
    protected abstract String formula(Parameters parameters);

    @Override
    public final Operator create(Plan step, OperatorContext context) {
        Evaluator column = column(step, context);
        return (Operator.Stateless) (input, rows, out) -> out.emit(rows.plus(List.of(column.evaluate(rows))));
    }

    @Override
    public final Lineage lineage(Plan step) {
        return new Lineage.RowByRow(columnsReadBy(step));
    }

    static Set<String> columnsReadBy(Plan step) {
        return step.parameters().expressions().stream()
                .flatMap(expression -> expression.columns().stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public final MomentHandling momentHandling(Plan step) {
        return MomentHandling.CARRIED;
    }

    @Override
    public final String explain(Plan step) {
        return step.own().names().get(0) + " := " + formula(step.parameters());
    }
}

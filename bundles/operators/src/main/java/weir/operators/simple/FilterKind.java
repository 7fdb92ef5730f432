package weir.operators.simple;

import weir.api.algebra.Filter;
import weir.api.data.BooleanColumn;
import weir.api.function.Evaluator;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Runs {@link Filter}. */
public final class FilterKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Filter.KIND, "The rows for which a condition is true.");
    }

    @Override
    public Operator.Stateless create(Plan step, OperatorContext context) {
        Evaluator condition =
                context.compile(Filter.of(step).condition(), step.input().schema());
        return (input, rows, out) -> out.emit(rows.where((BooleanColumn) condition.evaluate(rows)));
    }

    @Override
    public String explain(Plan step) {
        return Filter.of(step).condition().toString();
    }
}

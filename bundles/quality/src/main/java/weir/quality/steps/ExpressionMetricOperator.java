package weir.quality.steps;

import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Appends an expression's value; a condition as 1 or 0. */
public final class ExpressionMetricOperator extends PerRowMetricOperator {
    public static final String KIND = "quality_value";
    private static final String VALUE = "value";

    /** A look-up needs no branch, which a processor could not foresee. */
    private static final double[] AS_NUMBER = {0, 1};

    public static Parameters parameters(Expression value) {
        return Parameters.NONE.with(VALUE, value);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "Adds a quality attribute that an expression gives.");
    }

    @Override
    protected Evaluator column(Plan step, OperatorContext context) {
        Expression value = step.parameters().expression(VALUE);
        Evaluator evaluator = context.compile(value, step.input().schema());
        return value.type() == Type.BOOLEAN ? rows -> asNumbers((BooleanColumn) evaluator.evaluate(rows)) : evaluator;
    }

    @Override
    protected String formula(Parameters parameters) {
        return parameters.expression(VALUE).toString();
    }

    private static Column asNumbers(BooleanColumn conditions) {
        boolean[] holds = conditions.values();
        var numbers = new double[holds.length];
        for (int row = 0; row < holds.length; row++) {
            numbers[row] = AS_NUMBER[holds[row] ? 1 : 0];
        }
        return new DoubleColumn(numbers, conditions.nulls());
    }
}

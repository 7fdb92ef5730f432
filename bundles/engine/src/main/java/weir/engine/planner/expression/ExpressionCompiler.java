package weir.engine.planner.expression;

import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowCall;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.StringColumn;
import weir.api.function.Evaluator;
import weir.api.plan.Expression;
import weir.api.window.Slicing;
import weir.api.window.TimeWindow;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Makes the evaluators and the window arithmetic that a plan names. The planner folds constants with it, and operators run on it. */
public final class ExpressionCompiler {
    private final QueryPlanningEnvironment environment;

    public ExpressionCompiler(QueryPlanningEnvironment environment) {
        this.environment = environment;
    }

    public Evaluator compile(Expression expression, Schema input) {
        if (expression instanceof Expression.Reference reference) {
            int index = input.indexOf(reference.name());
            return rows -> rows.column(index);
        }
        if (expression instanceof Expression.Literal literal) {
            return new ConstantEvaluator(literal);
        }
        if (expression instanceof Expression.Call call) {
            String function = call.name();
            return environment
                    .plugins()
                    .required(ExtensionPoint.FUNCTION, function)
                    .compile(
                            new Expression.Call(function, call.arguments(), call.type()),
                            call.arguments().stream()
                                    .map(argument -> compile(argument, input))
                                    .toList(),
                            TimeZoneOverride.of(call, environment));
        }
        throw new IllegalArgumentException("no rewrite has replaced " + expression);
    }

    public Slicing slicing(WindowCall window) {
        return ((TimeWindow) environment.plugins().required(ExtensionPoint.WINDOW, window.name()))
                .slicing(
                        V1WindowBoundsCutover.argumentsOf(window, environment),
                        TimeZoneOverride.of(window, environment));
    }

    /** Keeps its column for as long as batches are of one size. */
    private static final class ConstantEvaluator implements Evaluator {
        private final Expression.Literal literal;
        private @Nullable Column column;

        ConstantEvaluator(Expression.Literal literal) {
            this.literal = literal;
        }

        @Override
        public Column evaluate(Batch rows) {
            if (column == null || column.size() != rows.size()) {
                column = literal.value() instanceof String text
                        ? StringColumn.coded(new String[] {text}, new int[rows.size()])
                        : Column.repeat(literal.type(), literal.value(), rows.size());
            }
            return column;
        }
    }
}

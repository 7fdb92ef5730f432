package weir.completeness.evaluation;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.problem.RunException;

/**
 * Evaluates an expression over leaves, with NULL for one where it fails. The query itself may never compute it there,
 * because an earlier condition keeps that leaf's rows away.
 */
public record NullOnErrorEvaluator(Evaluator strict, Type type) implements Evaluator {
    public static List<Evaluator> compile(List<Expression> expressions, Schema columns, OperatorContext context) {
        return expressions.stream()
                .<Evaluator>map(
                        expression -> new NullOnErrorEvaluator(context.compile(expression, columns), expression.type()))
                .toList();
    }

    @Override
    public Column evaluate(Batch leaves) {
        try {
            return strict.evaluate(leaves);
        } catch (RunException failure) {
            if (leaves.size() == 1) {
                return Column.repeat(type, null, 1);
            }
            var values = new ColumnBuilder(type, leaves.size());
            IntStream.range(0, leaves.size()).forEach(row -> values.add(evaluate(leaves.slice(row, row + 1)), 0));
            return values.build();
        }
    }
}

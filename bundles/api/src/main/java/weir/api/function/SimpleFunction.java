package weir.api.function;

import java.time.DateTimeException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plugin.Surroundings;
import weir.api.problem.RunException;

/** A function of one row's boxed values, which gives NULL if any of them is NULL. */
@ConsumerType
public interface SimpleFunction extends ScalarFunction {
    /**
     * The value, or null. Both it and the arguments are boxed as {@link Type} says. An {@link IllegalArgumentException}, an {@link
     * ArithmeticException} or a {@link DateTimeException} says that this row has no answer, and any other exception that the function is broken.
     */
    @Nullable
    Object apply(List<Object> arguments);

    @Override
    default Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
        return rows -> {
            List<Column> columns = Evaluator.evaluateAll(arguments, rows);
            var results = new ColumnBuilder(call.type(), rows.size());
            for (int row = 0; row < rows.size(); row++) {
                Optional<List<Object>> values = BoxedRowExtractor.row(columns, row);
                Object value;
                try {
                    value = values.map(this::apply).orElse(null);
                } catch (IllegalArgumentException | ArithmeticException | DateTimeException failure) {
                    throw new RunException(
                            "cannot compute " + call + " for " + values.orElseThrow() + ": " + failure, failure);
                }
                results.addValue(value);
            }
            return results.build();
        };
    }
}

package weir.api.function;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plugin.Surroundings;

/** A function of one row's boxed values, which gives NULL if any of them is NULL. */
@ConsumerType
public interface SimpleFunction extends ScalarFunction {
    /** The value, or null. Both it and the arguments are boxed as {@link Type} says. */
    @Nullable
    Object apply(List<Object> arguments);

    @Override
    default Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
        return rows -> {
            List<Column> columns = Evaluator.evaluateAll(arguments, rows);
            var results = new ColumnBuilder(call.type(), rows.size());
            for (int row = 0; row < rows.size(); row++) {
                results.addValue(Boxed.row(columns, row).map(this::apply).orElse(null));
            }
            return results.build();
        };
    }
}

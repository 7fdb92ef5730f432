package weir.operators.simple;

import java.util.ArrayList;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Filter;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.StringColumn;
import weir.api.function.Evaluator;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Runs {@link Filter}. A column that must equal a constant is searched first, so that many such filters share one index of it. */
public final class FilterKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Filter.KIND, "The rows for which a condition is true.");
    }

    @Override
    public Operator.Stateless create(Plan step, OperatorContext context) {
        Schema schema = step.input().schema();
        var conjuncts = new ArrayList<>(Filter.of(step).condition().conjuncts());
        for (int index = 0; index < conjuncts.size(); index++) {
            Function<Batch, int[]> search = searchFor(conjuncts.get(index), schema);
            if (search != null) {
                conjuncts.remove(index);
                UnaryOperator<Batch> rest = conjuncts.isEmpty()
                        ? UnaryOperator.identity()
                        : where(context.compile(Expression.allOf(conjuncts), schema));
                return (input, rows, out) -> {
                    int[] found = search.apply(rows);
                    if (found.length > 0) {
                        out.emit(rest.apply(found.length == rows.size() ? rows : rows.take(found)));
                    }
                };
            }
        }
        UnaryOperator<Batch> whole = where(context.compile(Filter.of(step).condition(), schema));
        return (input, rows, out) -> out.emit(whole.apply(rows));
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.Anywhere(true);
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.CARRIED;
    }

    @Override
    public String explain(Plan step) {
        return Filter.of(step).condition().toString();
    }

    private static UnaryOperator<Batch> where(Evaluator condition) {
        return rows -> rows.where((BooleanColumn) condition.evaluate(rows));
    }

    private static @Nullable Function<Batch, int[]> searchFor(Expression condition, Schema schema) {
        for (int side = 0;
                condition instanceof Expression.Call call && call.function().equals("=") && side < 2;
                side++) {
            if (call.arguments().get(side) instanceof Expression.Reference column
                    && call.arguments().get(1 - side) instanceof Expression.Literal constant
                    && column.type() == constant.type()) {
                int index = schema.indexOf(column.name());
                if (constant.value() instanceof String text) {
                    return rows -> ((StringColumn) rows.column(index)).rowsOf(text);
                }
                if (constant.value() instanceof Long number) {
                    return rows -> ((LongColumn) rows.column(index)).rowsOf(number);
                }
            }
        }
        return null;
    }
}

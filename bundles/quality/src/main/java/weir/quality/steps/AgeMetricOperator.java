package weir.quality.steps;

import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Appends the seconds, or on logical time the ticks, from a row's event time to its arrival. */
public final class AgeMetricOperator extends PerRowMetricOperator {
    public static final String KIND = "quality_age";
    private static final String ARRIVAL = "arrival";

    /** @param arrival null for the clock's time */
    public static Parameters parameters(@Nullable Expression arrival) {
        return Parameters.NONE.with(ARRIVAL, arrival);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "Adds the age of each row.");
    }

    @Override
    protected Evaluator column(Plan step, OperatorContext context) {
        Evaluator arrival = step.parameters()
                .find(ARRIVAL, Expression.class)
                .map(column -> context.compile(column, step.input().schema()))
                .orElse(rows -> Column.repeat(Type.TIMESTAMP, context.clock().millis(), rows.size()));
        return rows -> {
            var arrivals = (LongColumn) arrival.evaluate(rows);
            double unit = arrivals.type() == Type.TIMESTAMP ? 1000 : 1;
            var ages = new double[rows.size()];
            for (int row = 0; row < ages.length; row++) {
                ages[row] = ((double) arrivals.get(row) - (double) rows.times()[row]) / unit;
            }
            return new DoubleColumn(ages, arrivals.nulls());
        };
    }

    @Override
    protected String formula(Parameters parameters) {
        return "the age at "
                + parameters
                        .find(ARRIVAL, Expression.class)
                        .map(Expression::toString)
                        .orElse("the clock's time");
    }
}

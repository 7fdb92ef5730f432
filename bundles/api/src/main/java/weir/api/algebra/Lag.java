package weir.api.algebra;

import java.util.List;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * Adds to each row a value of an earlier row of its partition, in the order in which they come.
 *
 * @param distance how many rows back
 * @param otherwise the value where there is no such row
 */
public record Lag(Plan input, Assignment value, long distance, Expression otherwise, List<Expression> partitionBy) {
    public static final String KIND = "lag";

    public static Lag of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new Lag(
                plan.input(),
                parameters.get("value", Assignment.class),
                parameters.integer("distance"),
                parameters.expression("otherwise"),
                parameters.list("partition_by", Expression.class));
    }

    public Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("value", value)
                .with("distance", distance)
                .with("otherwise", otherwise)
                .with("partition_by", partitionBy);
        return Plan.carrying(KIND, parameters, List.of(input), Schema.of(value.field()));
    }
}

package weir.api.algebra;

import java.util.List;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;

/**
 * What CREATE AGGREGATE defines, bound. Its expressions read its own variables, and no column of a plan.
 *
 * @param initialize the state after a group's first row, over the parameters
 * @param iterate the state after each further row, over the parameters and then the state
 * @param terminate the result, over the state
 */
public record AggregateFold(
        Schema parameters, List<Assignment> initialize, List<Expression> iterate, Expression terminate) {

    static AggregateFold of(Parameters stored) {
        return new AggregateFold(
                new Schema(stored.list("parameters", Assignment.class).stream()
                        .map(Assignment::field)
                        .toList()),
                stored.list("initialize", Assignment.class),
                stored.list("iterate", Expression.class),
                stored.expression("terminate"));
    }

    Parameters stored() {
        return Parameters.NONE
                .with(
                        "parameters",
                        parameters.fields().stream().map(Assignment::keep).toList())
                .with("initialize", initialize)
                .with("iterate", iterate)
                .with("terminate", terminate);
    }

    public Schema state() {
        return new Schema(initialize.stream().map(Assignment::field).toList());
    }
}

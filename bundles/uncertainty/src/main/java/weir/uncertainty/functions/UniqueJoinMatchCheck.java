package weir.uncertainty.functions;

import java.util.List;
import weir.api.data.Type;
import weir.api.function.Signature;
import weir.api.function.SimpleFunction;
import weir.api.plan.Expression;
import weir.api.problem.RunException;

/** Stops a query in which a row that is aggregated has met a table's second row with its key, and so may count twice. */
public enum UniqueJoinMatchCheck implements SimpleFunction, InternalUncertaintyFunction {
    CHECK;

    /** TRUE, or NULL where no row of the table was met. */
    public Expression of(Expression numberWithinKey) {
        return new Expression.Call(function(), List.of(numberWithinKey), Type.BOOLEAN);
    }

    @Override
    public List<Signature> signatures() {
        return List.of(Signature.of(Type.BOOLEAN, Type.BIGINT));
    }

    @Override
    public Object apply(List<Object> arguments) {
        if ((Long) arguments.get(0) > 1) {
            throw new RunException(
                    "an uncertain row is joined by a key that its table has more than once, so the rows to aggregate may not be independent;"
                            + " give the table one row for each key, or aggregate before the join");
        }
        return true;
    }
}

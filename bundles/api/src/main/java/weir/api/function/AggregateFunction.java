package weir.api.function;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** An aggregate over many groups at once; {@link SimpleAggregate} is the short way to write one. */
@ConsumerType
public interface AggregateFunction extends Overloaded {
    /** A new accumulator with no groups. DISTINCT and FILTER are not its business. */
    Accumulator accumulator(List<Expression> arguments, Type result);
}

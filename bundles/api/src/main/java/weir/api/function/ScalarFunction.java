package weir.api.function;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plan.Expression;
import weir.api.plugin.Surroundings;
import weir.api.syntax.Term;
import weir.api.time.TimeAmount;

/**
 * A function from columns to a column; {@link SimpleFunction} is the short way to write one. The same arguments always
 * give the same value, so a call on constants may be made once, while planning.
 *
 * <p>Besides the operators of {@link Term.Call}, the binder relies on {@code cast}, whose signature it picks by the
 * result, among those for the value and a NULL of that type; on {@code try_cast} likewise;
 * and on {@code add_time(TIMESTAMP, BIGINT, STRING)}, which adds an amount of a {@link TimeAmount.Unit}.
 */
@ConsumerType
public interface ScalarFunction extends Overloaded {
    /**
     * @param call shows the types, and which arguments are constants
     * @param arguments to be evaluated on whichever rows need them
     */
    Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings);
}

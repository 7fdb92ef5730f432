package weir.quality.metric;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.bind.Operand;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plugin.Parameter;

/** One metric on one relation, as its kind sees it. Nothing that is set up here runs unless a query asks for it. */
@ProviderType
public interface Metric extends Resource {
    /** The column that holds each row's device, for {@link #ofDevice}. */
    Parameter DEVICE = Parameter.optional(
            "device", Parameter.Kind.TEXT, "the column that identifies a sensor which SOSA/SSN describes");

    /** Narrows the sensors of {@link #ofDevice}. */
    Parameter OBSERVES = Parameter.optional("observes", Parameter.Kind.TEXT, "the property that those sensors observe");

    String name();

    /** The relation that it is declared on. */
    Operand relation();

    /** Calls a function or an operator of CQL. */
    Expression call(String function, Expression... arguments);

    /** The column that an operator of the given name appends to each row. Its step has no other columns of its own. */
    Expression step(String operator, Parameters parameters, Type type);

    /** As {@link #step}, for an operator that needs the rows in order of time. */
    Expression stepInOrder(String operator, Parameters parameters, Type type);

    /** What the description of the row's {@link #DEVICE} states, as a DOUBLE. Empty if no sensor states it. */
    Optional<Expression> ofDevice(Capability capability);

    /** States a column's worst-case error, for ERROR_BOUND. */
    void stateErrorBound(Expression column, Expression error);

    /** States a column's standard error, for STANDARD_ERROR. */
    void stateStandardError(Expression column, Expression error);

    /** Replaces what QUALITY_REASON gives, which is by default the kind's name and the values that the metric read. */
    void stateReason(Expression text);
}

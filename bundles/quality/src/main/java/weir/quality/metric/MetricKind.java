package weir.quality.metric;

import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plan.Expression;
import weir.api.plugin.Plugin;
import weir.api.problem.ScriptException;

/**
 * A class of metrics, such as {@code dq:Range}. Its description gives the class's local name, and its parameters are the
 * properties that a metric of the class may have. Publish it as a service under this interface.
 */
@ConsumerType
public interface MetricKind extends Plugin {
    /** The namespace of Weir's own vocabulary. */
    String DQ = "urn:weir:dq#";

    /** The namespace of the class. Its properties may be written in this one or in {@link #DQ}. */
    default String namespace() {
        return DQ;
    }

    /** The dimension of a metric that declares none. */
    default Optional<Dimension> dimension() {
        return Optional.empty();
    }

    /** How the values of a metric that declares no {@code dq:combine} are folded. */
    default Combine combine() {
        return Combine.MEAN;
    }

    /**
     * A row's value, as a BOOLEAN or a number: NULL where it cannot be judged.
     *
     * @throws ScriptException from {@link Resource#wrong}, if the metric makes no sense
     */
    Expression define(Metric metric);
}

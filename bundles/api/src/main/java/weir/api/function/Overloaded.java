package weir.api.function;

import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plan.Expression;
import weir.api.plugin.Plugin;

/** What functions and aggregates tell the binder. */
@ConsumerType
public interface Overloaded extends Plugin {
    List<Signature> signatures();

    /**
     * Those among which the binder chooses for one call. A function overrides it to take types with parameters, such as
     * any DECIMAL or ARRAY, or to give a type that depends on a constant. {@link TypeCoercion} helps with that.
     *
     * @param arguments as they were written, of any number and type. A bare NULL is a literal of the type STRING
     */
    default List<Signature> signaturesFor(List<Expression> arguments) {
        return signatures();
    }

    /** What is wrong with arguments of the right types, such as a constant that is no valid pattern. */
    default Optional<String> objection(List<Expression> arguments) {
        return Optional.empty();
    }
}

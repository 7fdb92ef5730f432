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

    /** What is wrong with arguments of the right types, such as a constant that is no valid pattern. */
    default Optional<String> objection(List<Expression> arguments) {
        return Optional.empty();
    }
}

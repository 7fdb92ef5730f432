package weir.uncertainty.functions;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import weir.api.data.Type;
import weir.api.function.Overloaded;
import weir.api.plan.Expression;
import weir.api.plugin.Description;

/** A function that only the bundle's own rewrite calls. */
public interface InternalUncertaintyFunction extends Overloaded {
    /** Tells it from the bundle's other functions. */
    String name();

    default String function() {
        return "uncertain_" + name().toLowerCase(Locale.ROOT);
    }

    @Override
    default Description describe() {
        return Description.of(function(), "Stands in the plans of queries that ask about uncertainty.");
    }

    @Override
    default Optional<String> objection(List<Expression> arguments) {
        return Optional.of(function() + " is for plans alone; use PROBABILITY, EXPECTED and the like");
    }

    static Expression text(String text) {
        return new Expression.Literal(text, Type.STRING);
    }

    /** The constant text that a call has as its first argument. */
    static String firstText(Expression.Call call) {
        return (String) requireNonNull(((Expression.Literal) call.arguments().get(0)).value());
    }
}

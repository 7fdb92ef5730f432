package weir.functions.kernel;

import java.util.Optional;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** Reads the arguments that are the same for every row. */
public final class ConstantArguments {
    private ConstantArguments() {}

    /** The value of a literal, also of one that was widened to a DOUBLE. Empty for NULL, and for anything else. */
    public static Optional<Object> valueOf(Expression expression) {
        if (expression instanceof Expression.Call call
                && call.function().equals("cast")
                && call.type() == Type.DOUBLE
                && call.arguments().get(0) instanceof Expression.Literal literal
                && literal.type() == Type.BIGINT
                && literal.value() instanceof Long whole) {
            return Optional.of(whole.doubleValue());
        }
        return expression instanceof Expression.Literal literal
                ? Optional.ofNullable(literal.value())
                : Optional.empty();
    }

    public static Optional<String> textOf(Expression expression) {
        return valueOf(expression).map(String.class::cast);
    }
}

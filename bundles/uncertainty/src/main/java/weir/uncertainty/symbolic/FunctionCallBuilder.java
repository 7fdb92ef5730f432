package weir.uncertainty.symbolic;

import java.util.List;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** Builds calls of the stock functions. */
public final class FunctionCallBuilder {
    public static final Expression TRUE = Expression.Literal.TRUE;
    public static final Expression ZERO = number(0);
    public static final Expression ONE = number(1);

    private FunctionCallBuilder() {}

    public static Expression number(double value) {
        return new Expression.Literal(value + 0.0, Type.DOUBLE);
    }

    public static Expression nullOf(Type type) {
        return new Expression.Literal(null, type);
    }

    public static Expression cast(Expression value, Type type) {
        return value.type() == type ? value : new Expression.Call("cast", List.of(value), type);
    }

    public static Expression real(Expression value) {
        return value instanceof Expression.Literal literal && literal.value() instanceof Number known
                ? number(known.doubleValue())
                : cast(value, Type.DOUBLE);
    }

    public static Expression test(String function, Expression... arguments) {
        return new Expression.Call(function, List.of(arguments), Type.BOOLEAN);
    }

    public static Expression isNull(Expression value) {
        return test("is_null", value);
    }

    public static Expression both(Expression first, Expression second) {
        return first.equals(TRUE) ? second : second.equals(TRUE) ? first : test("and", first, second);
    }

    public static Expression choose(Expression condition, Expression then, Expression otherwise) {
        return condition.equals(TRUE) || then.equals(otherwise)
                ? then
                : new Expression.Call("if", List.of(condition, then, otherwise), then.type());
    }

    /** The value at a position from 0, which a DOUBLE gives; NULL for any other. */
    public static Expression pick(Expression position, List<Expression> values) {
        Expression picked = nullOf(values.get(0).type());
        for (int index = values.size() - 1; index >= 0; index--) {
            picked = choose(test("=", position, number(index)), values.get(index), picked);
        }
        return picked;
    }

    public static Expression withArguments(Expression expression, List<Expression> arguments) {
        if (expression instanceof Expression.Call call) {
            return new Expression.Call(call.function(), arguments, call.type());
        }
        return expression instanceof Expression.Marker marker
                ? new Expression.Marker(marker.name(), arguments, marker.type(), marker.place())
                : expression;
    }
}

package weir.engine.planner.subquery;

import java.util.List;
import weir.api.algebra.Join;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** Builds the calls that take values of any type, and so need no overload to be chosen. */
final class Conditions {
    static final Expression FALSE = new Expression.Literal(false, Type.BOOLEAN);

    private Conditions() {}

    static Expression isNull(Expression value) {
        return test("is_null", value);
    }

    static Expression not(Expression condition) {
        return condition instanceof Expression.Call call && call.function().equals("not")
                ? call.arguments().get(0)
                : test("not", condition);
    }

    static Expression and(Expression first, Expression second) {
        return test("and", first, second);
    }

    static Expression or(Expression first, Expression second) {
        return test("or", first, second);
    }

    static Expression notDistinct(Expression first, Expression second) {
        return test(Join.NOT_DISTINCT, first, second);
    }

    static Expression choose(Expression condition, Expression then, Expression otherwise) {
        return condition.equals(Expression.Literal.TRUE)
                ? then
                : new Expression.Call("if", List.of(condition, then, otherwise), then.type());
    }

    /** The value where the condition is true, and else NULL. */
    static Expression onlyIf(Expression condition, Expression value) {
        return choose(condition, value, new Expression.Literal(null, value.type()));
    }

    private static Expression test(String function, Expression... arguments) {
        return new Expression.Call(function, List.of(arguments), Type.BOOLEAN);
    }
}

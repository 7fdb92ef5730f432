package weir.quality.plan;

import java.util.List;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** Builds expressions over DOUBLEs. It folds away what is unknown, or zero, while planning. */
public final class DoubleExpressionBuilder {
    public static final Expression UNKNOWN = new Expression.Literal(null, Type.DOUBLE);
    public static final Expression ZERO = number(0);
    public static final Expression ONE = number(1);
    public static final Expression INFINITY = number(Double.POSITIVE_INFINITY);

    private DoubleExpressionBuilder() {}

    public static Expression number(double value) {
        return new Expression.Literal(value, Type.DOUBLE);
    }

    public static Expression text(String value) {
        return new Expression.Literal(value, Type.STRING);
    }

    public static boolean isUnknown(Expression value) {
        return value instanceof Expression.Literal literal && literal.value() == null;
    }

    public static Expression real(Expression value) {
        if (value instanceof Expression.Literal literal && literal.value() instanceof Number known) {
            return number(known.doubleValue());
        }
        return value.type() == Type.DOUBLE ? value : apply("cast", value);
    }

    /** A function that gives a DOUBLE, and NULL for a NULL. */
    public static Expression apply(String function, Expression... arguments) {
        return Stream.of(arguments).anyMatch(DoubleExpressionBuilder::isUnknown)
                ? UNKNOWN
                : new Expression.Call(function, List.of(arguments), Type.DOUBLE);
    }

    public static Expression plus(Expression left, Expression right) {
        return left.equals(ZERO) ? right : right.equals(ZERO) ? left : apply("+", left, right);
    }

    /** The sum as a balanced tree, so that many terms nest no deeper than a stack allows. */
    public static Expression sum(List<Expression> terms) {
        int half = terms.size() / 2;
        return terms.isEmpty()
                ? ZERO
                : half == 0
                        ? terms.get(0)
                        : plus(
                                sum(terms.subList(0, terms.size() - half)),
                                sum(terms.subList(terms.size() - half, terms.size())));
    }

    public static Expression minus(Expression left, Expression right) {
        return right.equals(ZERO) ? left : apply("-", left, right);
    }

    public static Expression times(Expression left, Expression right) {
        if (left.equals(ZERO) || right.equals(ZERO)) {
            return ZERO;
        }
        return left.equals(ONE) ? right : right.equals(ONE) ? left : apply("*", left, right);
    }

    /** NULL for a zero divisor. */
    public static Expression over(Expression left, Expression right) {
        return apply("/", left, right);
    }

    public static Expression abs(Expression value) {
        return value instanceof Expression.Literal literal && literal.value() instanceof Double known
                ? number(Math.abs(known))
                : apply("abs", value);
    }

    /** The least that is not NULL. */
    public static Expression least(Expression... values) {
        return new Expression.Call("least", List.of(values), Type.DOUBLE);
    }

    /** The greatest that is not NULL. */
    public static Expression greatest(Expression... values) {
        return new Expression.Call("greatest", List.of(values), Type.DOUBLE);
    }

    public static Expression compare(Expression left, String operator, Expression right) {
        return new Expression.Call(operator, List.of(left, right), Type.BOOLEAN);
    }

    public static Expression isNull(Expression value) {
        return new Expression.Call("is_null", List.of(value), Type.BOOLEAN);
    }

    public static Expression isKnown(Expression value) {
        return new Expression.Call("not", List.of(isNull(value)), Type.BOOLEAN);
    }

    public static Expression choose(Expression condition, Expression then, Expression otherwise) {
        return then.equals(otherwise)
                ? then
                : new Expression.Call("if", List.of(condition, then, otherwise), then.type());
    }

    public static Expression firstKnown(Expression first, Expression second) {
        return isUnknown(first)
                ? second
                : isUnknown(second) ? first : new Expression.Call("coalesce", List.of(first, second), first.type());
    }

    /** The value where the other is not NULL, and else NULL. */
    public static Expression whereKnown(Expression other, Expression value) {
        return choose(isNull(other), new Expression.Literal(null, value.type()), value);
    }
}

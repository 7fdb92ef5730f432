package weir.uncertainty.symbolic;

import static weir.uncertainty.symbolic.FunctionCallBuilder.ONE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.ZERO;
import static weir.uncertainty.symbolic.FunctionCallBuilder.number;
import static weir.uncertainty.symbolic.FunctionCallBuilder.real;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import weir.api.data.Type;
import weir.api.plan.Expression;

/**
 * A sum of variables times certain factors, plus a certain constant.
 *
 * @param factors by the names of the variables
 * @param constant of any type if there are no factors, and else a DOUBLE
 */
record AffineExpression(NavigableMap<String, Expression> factors, Expression constant) {
    private static final Expression MINUS_ONE = number(-1);

    static AffineExpression certain(Expression value) {
        return new AffineExpression(new TreeMap<>(), value);
    }

    static AffineExpression variable(String name) {
        return new AffineExpression(new TreeMap<>(Map.of(name, ONE)), ZERO);
    }

    boolean isCertain() {
        return factors.isEmpty();
    }

    AffineExpression plus(AffineExpression other) {
        var sums = new TreeMap<>(factors);
        other.factors.forEach(
                (name, factor) -> sums.merge(name, factor, (mine, theirs) -> arithmetic("+", mine, theirs)));
        return new AffineExpression(sums, arithmetic("+", real(constant), real(other.constant)));
    }

    AffineExpression negated() {
        return scaled("*", MINUS_ONE);
    }

    /** @param operator {@code *} or {@code /} */
    AffineExpression scaled(String operator, Expression by) {
        var scaled = new TreeMap<String, Expression>();
        factors.forEach((name, factor) -> scaled.put(name, arithmetic(operator, factor, real(by))));
        return new AffineExpression(scaled, arithmetic(operator, real(constant), real(by)));
    }

    /** The sum of some of the variables. */
    AffineExpression over(Predicate<String> kept) {
        var some = new TreeMap<>(factors);
        some.keySet().removeIf(kept.negate());
        return new AffineExpression(some, ZERO);
    }

    /** Whether its variables are sure to add up to a multiple of the other's, or the two have none in common. */
    boolean isAlongOrApartFrom(AffineExpression other) {
        return Collections.disjoint(factors.keySet(), other.factors.keySet())
                || direction().equals(other.direction())
                || negated().direction().equals(other.direction());
    }

    private Map<String, Expression> direction() {
        Expression first = factors.firstEntry().getValue();
        if (factors.size() == 1) {
            return Map.of(factors.firstKey(), ONE);
        }
        return first instanceof Expression.Literal && !first.equals(ZERO) ? scaled("/", first).factors : factors;
    }

    /** Folds constants, so that sums which are written differently can be seen to be alike. */
    private static Expression arithmetic(String operator, Expression left, Expression right) {
        if (left instanceof Expression.Literal first
                && first.value() instanceof Double one
                && right instanceof Expression.Literal second
                && second.value() instanceof Double other
                && other != 0) {
            return number(operator.equals("+") ? one + other : operator.equals("*") ? one * other : one / other);
        }
        Expression neutral = operator.equals("+") ? ZERO : ONE;
        if (right.equals(neutral) || (left.equals(neutral) && !operator.equals("/"))) {
            return right.equals(neutral) ? left : right;
        }
        return new Expression.Call(operator, List.of(left, right), Type.DOUBLE);
    }
}

package weir.operators.join.pairs;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.Join;
import weir.api.data.Schema;
import weir.api.plan.Expression;

/**
 * A join's condition, as keys of either side that must be equal, and the rest.
 *
 * @param nullsMatch for each key, whether NULL equals NULL
 */
public record JoinCondition(
        List<Expression> leftKeys, List<Expression> rightKeys, List<Boolean> nullsMatch, List<Expression> rest) {
    public static JoinCondition of(Join join) {
        Schema left = join.left().schema();
        Schema right = join.right().schema();
        var condition = new JoinCondition(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Expression conjunct : join.condition().conjuncts()) {
            List<Expression> sides = equated(conjunct);
            int ofLeft = sides.isEmpty() || reads(sides.get(0), left) ? 0 : 1;
            if (!sides.isEmpty() && reads(sides.get(ofLeft), left) && reads(sides.get(1 - ofLeft), right)) {
                condition.leftKeys.add(sides.get(ofLeft));
                condition.rightKeys.add(sides.get(1 - ofLeft));
                condition.nullsMatch.add(((Expression.Call) conjunct).function().equals(Join.NOT_DISTINCT));
            } else if (!conjunct.equals(Expression.Literal.TRUE)) {
                condition.rest.add(conjunct);
            }
        }
        return condition;
    }

    private static List<Expression> equated(Expression condition) {
        List<Expression> sides = condition.arguments();
        return condition instanceof Expression.Call call
                        && (call.function().equals("=") || call.function().equals(Join.NOT_DISTINCT))
                        && sides.get(0).type() == sides.get(1).type()
                ? sides
                : List.of();
    }

    private static boolean reads(Expression expression, Schema side) {
        return !expression.columns().isEmpty() && expression.columns().stream().allMatch(side::has);
    }
}

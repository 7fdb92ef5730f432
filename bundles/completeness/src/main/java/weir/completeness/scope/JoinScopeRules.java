package weir.completeness.scope;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import weir.api.algebra.Join;
import weir.api.algebra.JoinInterval;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.syntax.JoinType;
import weir.api.time.EventTime;

/** Which rows of each side of a join matter to the chosen rows of its output. */
final class JoinScopeRules {
    private JoinScopeRules() {}

    static ScopeRowSelector left(Join join, ScopeRowSelector chosen) {
        return side(
                join,
                chosen,
                join.left(),
                join.type().keepsRight(),
                join.right(),
                join.type().keepsLeft());
    }

    static ScopeRowSelector right(Join join, ScopeRowSelector chosen) {
        return side(
                join,
                chosen,
                join.right(),
                join.type().keepsLeft(),
                join.left(),
                join.type().keepsRight());
    }

    /**
     * What is said of a side that may be NULL narrows nothing: a lost row that fails it would still have kept a row of the
     * other side from standing alone. But only a row with an equal key could have.
     */
    private static ScopeRowSelector side(
            Join join, ScopeRowSelector chosen, Plan own, boolean ownMayBeNull, Plan other, boolean otherMayBeNull) {
        List<Expression> conjuncts = join.condition().conjuncts();
        ScopeRowSelector all = join.type() == JoinType.INNER ? chosen.where(conjuncts) : chosen;
        ScopeRowSelector kept = all.over(column -> !ownMayBeNull && own.schema().has(column));
        if (otherMayBeNull) {
            return kept;
        }
        Map<Expression, Expression> equals = new HashMap<>();
        for (Expression conjunct : conjuncts) {
            if (conjunct instanceof Expression.Call call && call.function().equals("=")) {
                for (int side = 0; side < 2; side++) {
                    Expression theirs = call.arguments().get(side);
                    Expression mine = call.arguments().get(1 - side);
                    if (reads(theirs, other) && reads(mine, own) && mine.type() == theirs.type()) {
                        equals.put(theirs, mine);
                    }
                }
            }
        }
        return kept.alsoPinning(chosen.pins().stream()
                .flatMap(pin ->
                        Stream.ofNullable(equals.get(pin.expression())).map(mine -> new Assignment(pin.name(), mine)))
                .toList());
    }

    /** Back to a side's rows that may have waited until a result, and to those that could have matched a row which waited in vain. */
    static ScopeTimeRangeMapping lookBack(JoinInterval.Limit own, JoinInterval.Limit other, boolean otherIsKept) {
        if (!otherIsKept) {
            return ScopeTimeRangeMapping.back(own.longestWait());
        }
        return own.after() == EventTime.END || other.after() == EventTime.END
                ? ScopeTimeRangeMapping.EVER
                : ScopeTimeRangeMapping.back(Math.max(own.longestWait(), other.longestWait() + own.after()));
    }

    private static boolean reads(Expression expression, Plan side) {
        return !expression.columns().isEmpty() && expression.columns().stream().allMatch(side.schema()::has);
    }
}

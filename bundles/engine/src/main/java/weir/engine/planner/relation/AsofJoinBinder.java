package weir.engine.planner.relation;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import weir.api.algebra.AsofJoin;
import weir.api.algebra.Join;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.syntax.From;
import weir.api.syntax.JoinType;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.interval.JoinIntervalFinder;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Binds ASOF JOIN, by taking apart the inner join with the same condition. */
public final class AsofJoinBinder {
    /** Each comparison, and the one that says the same with its sides exchanged. */
    private static final Map<String, String> MIRRORED = Map.of("=", "=", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

    private static final String FORM = "a.k = b.k AND a.ts >= b.ts";

    private final QueryPlanningEnvironment environment;
    private final From.Joined syntax;

    public AsofJoinBinder(QueryPlanningEnvironment environment, From.Joined syntax) {
        this.environment = environment;
        this.syntax = syntax;
    }

    public BoundRelation bind(BoundRelation first, BoundRelation second) {
        if (syntax.on() == null || syntax.type().keepsRight()) {
            throw wrong("write ASOF JOIN or ASOF LEFT JOIN, with ON, as in ON " + FORM);
        }
        BoundRelation right = unwindowed(second);
        BoundRelation left = right.isTable() ? first : unwindowed(first);
        var inner =
                new From.Joined(syntax.left(), JoinType.INNER, syntax.right(), syntax.on(), List.of(), syntax.place());
        BoundRelation joined = new JoinBinder(environment, inner, false, null).bind(left, right);
        Join pairs = Join.of(joined.plan());
        List<Expression.Call> comparisons = pairs.condition().conjuncts().stream()
                .map(conjunct -> leftFirst(conjunct, pairs))
                .toList();
        List<Expression.Call> keys =
                comparisons.stream().filter(call -> call.function().equals("=")).toList();
        if (comparisons.size() != keys.size() + 1) {
            throw wrong("an ASOF JOIN needs just one inequality, which says what is nearest, as in " + FORM
                    + "; test any other in WHERE");
        }
        Expression.Call nearest = comparisons.stream()
                .filter(call -> !keys.contains(call))
                .findFirst()
                .orElseThrow();
        OptionalLong lag = left.isTable() || right.isTable() ? OptionalLong.empty() : lag(pairs, nearest);
        AsofJoin.Mode mode = lag.isPresent()
                ? AsofJoin.Mode.BY_TIME
                : right.isTable() && !left.isTable() ? AsofJoin.Mode.LOOKUP : AsofJoin.Mode.WHOLE;
        if (mode == AsofJoin.Mode.WHOLE && !joined.isFinite() && !joined.isTable()) {
            throw wrong("on live streams, an ASOF JOIN finds the latest earlier row by event time, as in " + FORM
                    + "; to look ahead, join with a bound on both times");
        }
        var join = new AsofJoin(
                pairs.left(),
                pairs.right(),
                syntax.type().keepsLeft(),
                sides(keys, 0),
                sides(keys, 1),
                nearest,
                mode,
                lag.orElse(0));
        List<VisibleColumns.VisibleColumn> all = joined.scope().entries();
        var ofRight = new VisibleColumns(all.subList(left.scope().entries().size(), all.size()));
        return new BoundRelation(
                join.plan(),
                left.scope().plus(ofRight.outOfOrder(Schema.EMPTY)),
                left.isTable() ? right.form() : left.form());
    }

    private BoundRelation unwindowed(BoundRelation relation) {
        if (relation.form() instanceof RelationTemporalForm.ContinuousForm
                || (relation.form() instanceof RelationTemporalForm.SteppedForm stepped
                        && (!stepped.yielded() || stepped.revised()))) {
            throw wrong(
                    "an ASOF JOIN of streams takes no window on either; put that after the join, as in FROM (a ASOF JOIN b ON ...) [TUMBLE 1 HOUR]");
        }
        return RelationStreamConversions.asStream(relation);
    }

    private Expression.Call leftFirst(Expression conjunct, Join pairs) {
        if (conjunct instanceof Expression.Call call && MIRRORED.containsKey(call.function())) {
            List<Expression> sides = ofOneType(call.arguments());
            Expression first = sides.get(0);
            Expression second = sides.get(1);
            if (reads(first, pairs.left()) && reads(second, pairs.right())) {
                return new Expression.Call(call.function(), sides, Type.BOOLEAN);
            }
            if (reads(second, pairs.left()) && reads(first, pairs.right())) {
                return new Expression.Call(
                        requireNonNull(MIRRORED.get(call.function())), List.of(second, first), Type.BOOLEAN);
            }
        }
        throw wrong("each condition of an ASOF JOIN compares one side with the other, as in " + FORM
                + "; test any other in WHERE, or in a subquery");
    }

    /** Exact numbers meet in a DECIMAL that holds both. */
    private List<Expression> ofOneType(List<Expression> sides) {
        Type first = sides.get(0).type();
        Type second = sides.get(1).type();
        if (first == second) {
            return sides;
        }
        Type both = TypeCoercion.commonType(sides)
                .filter(type ->
                        type != Type.DOUBLE && TypeCoercion.widens(first, type) && TypeCoercion.widens(second, type))
                .orElseThrow(() ->
                        wrong("this compares a " + first + " with a " + second + "; CAST one to the other's type"));
        var overloads = new OverloadResolver(environment);
        return sides.stream()
                .map(side -> overloads.cast(side, both, syntax.place()))
                .toList();
    }

    /** It is known if the comparison and its opposite, each of which bounds the event times, leave none in doubt between them. */
    private OptionalLong lag(Join pairs, Expression.Call nearest) {
        if (!nearest.function().startsWith(">")) {
            return OptionalLong.empty();
        }
        var intervals = new JoinIntervalFinder(environment.zone(), new PluginBinderContext(environment));
        var opposite =
                new Expression.Call(nearest.function().equals(">") ? "<=" : "<", nearest.arguments(), Type.BOOLEAN);
        long latestMatch = intervals
                .of(pairs.with(pairs.left(), pairs.right(), nearest))
                .left()
                .after();
        long earliestOther = -intervals
                .of(pairs.with(pairs.left(), pairs.right(), opposite))
                .right()
                .after();
        return latestMatch <= 0 && earliestOther == latestMatch + 1
                ? OptionalLong.of(-latestMatch)
                : OptionalLong.empty();
    }

    private static boolean reads(Expression value, Plan side) {
        return !value.columns().isEmpty() && side.schema().names().containsAll(value.columns());
    }

    private static List<Expression> sides(List<Expression.Call> comparisons, int side) {
        return comparisons.stream().map(call -> call.arguments().get(side)).toList();
    }

    private ScriptException wrong(String message) {
        return new ScriptException(syntax.place(), message);
    }
}

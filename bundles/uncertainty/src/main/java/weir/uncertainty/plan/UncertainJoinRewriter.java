package weir.uncertainty.plan;

import static weir.uncertainty.symbolic.FunctionCallBuilder.TRUE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.choose;
import static weir.uncertainty.symbolic.FunctionCallBuilder.nullOf;
import static weir.uncertainty.symbolic.FunctionCallBuilder.test;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RowGrouping;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.syntax.JoinType;
import weir.uncertainty.functions.UniqueJoinMatchCheck;
import weir.uncertainty.symbolic.RandomVariableSharing;
import weir.uncertainty.symbolic.UnsupportedUncertaintyException;

/** A row of a join exists where both of its rows do, and the condition holds. */
final class UncertainJoinRewriter {
    private UncertainJoinRewriter() {}

    static StepWithUncertainty lower(
            Join join,
            StepWithUncertainty leftInput,
            StepWithUncertainty rightInput,
            UncertaintyRewriteContext lowering) {
        StepWithUncertainty left = side(join.left(), leftInput, join.type().keepsRight(), lowering);
        StepWithUncertainty right = side(join.right(), rightInput, join.type().keepsLeft(), lowering);
        UncertainExpressionRewriter.SplitCondition condition = lowering.uncertainExpressions(
                        left.uncertainty().and(right.uncertainty()))
                .split(join.condition());
        if (join.type() != JoinType.INNER && !condition.uncertain().equals(TRUE)) {
            throw new UnsupportedUncertaintyException(
                    "an outer join cannot have an uncertain condition; use an inner join, or put MOST_LIKELY around the condition");
        }
        boolean tableIsLeft = join.table() == Join.Side.LEFT;
        StepWithUncertainty probe = tableIsLeft ? right : left;
        StepWithUncertainty table = tableIsLeft ? left : right;
        List<Expression> keys = join.table() == Join.Side.NEITHER || join.keepsTable() || probe.isCertain()
                ? List.of()
                : keysOf(table.plan().schema(), probe.plan().schema(), condition.tested());
        RowUncertainty probing = probe.uncertainty().shared(RandomVariableSharing.BY_JOIN);
        Plan matched = table.plan();
        if (!keys.isEmpty()) {
            // Nothing declares a table's keys, so each row's number within its key shows whether a match may be one of
            // several.
            Expression.Reference number = lowering.fresh("match", Type.BIGINT);
            var ordinal = new Rank.Ordinal(number.name(), Rank.Numbering.ROW_NUMBER);
            matched = new Rank(matched, RowGrouping.WHOLE, List.of(), keys, List.of(), ordinal, 0, null).plan();
            probing = probe.uncertainty().checking(test("coalesce", UniqueJoinMatchCheck.CHECK.of(number), TRUE));
        }
        return new StepWithUncertainty(
                join.with(
                                tableIsLeft ? matched : probe.plan(),
                                tableIsLeft ? probe.plan() : matched,
                                condition.tested())
                        .plan(),
                probing.and(table.uncertainty().shared(RandomVariableSharing.BY_JOIN))
                        .where(condition.uncertain()));
    }

    /** @param mayBeNull whether the join gives NULLs for this side where it has no match */
    private static StepWithUncertainty side(
            Plan original, StepWithUncertainty input, boolean mayBeNull, UncertaintyRewriteContext lowering) {
        StepWithUncertainty apart = UncertainProjectionRewriter.apart(original, input, lowering);
        String side = lowering.fresh("side", Type.STRING).name();
        var rows = new StepWithUncertainty(
                apart.plan(), apart.uncertainty().mapVariables((name, variable) -> variable.joinedAs(side)));
        if (!mayBeNull || rows.isCertain()) {
            return rows;
        }
        if (rows.uncertainty().mayBeAbsent()) {
            throw new UnsupportedUncertaintyException(
                    "an outer join cannot tell whether a row has a match among rows that may not exist; use an inner join");
        }
        Expression.Reference matched = lowering.fresh("matched", Type.BOOLEAN);
        var values = new HashMap<>(rows.uncertainty().values());
        values.replaceAll((column, value) ->
                value instanceof Expression.Reference ? value : choose(matched, value, nullOf(value.type())));
        return new StepWithUncertainty(
                Project.of(rows.plan())
                        .plus(new Assignment(matched.name(), TRUE))
                        .plan(),
                rows.uncertainty().withValues(values));
    }

    /** The expressions over a table that a condition equates with ones over the other side. */
    private static List<Expression> keysOf(Schema table, Schema other, Expression condition) {
        var keys = new ArrayList<Expression>();
        for (Expression conjunct : condition.conjuncts()) {
            if (conjunct instanceof Expression.Call call && call.function().equals("=")) {
                for (int index = 0; index < 2; index++) {
                    Expression key = call.arguments().get(index);
                    if (!key.columns().isEmpty()
                            && table.names().containsAll(key.columns())
                            && other.names()
                                    .containsAll(call.arguments().get(1 - index).columns())) {
                        keys.add(key);
                    }
                }
            }
        }
        return keys;
    }
}

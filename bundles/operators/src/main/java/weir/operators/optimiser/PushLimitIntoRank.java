package weir.operators.optimiser;

import java.util.List;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.operators.rank.RankKind;

/** Tells a rank the highest number that a filter on it lets pass. The filter stays. */
public final class PushLimitIntoRank implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("limit-ranks", "Ranks only as many rows as a condition on their numbers lets pass.");
    }

    @Override
    public Phase phase() {
        return Phase.IMPLEMENT;
    }

    @Override
    public boolean changesState() {
        return true;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        var consumers = new PlanStepConsumerIndex(plan);
        return plan.transform(step -> {
            if (!step.is(Filter.KIND)) {
                return step;
            }
            Plan rows = step.input();
            for (Expression condition : Filter.of(step).condition().conjuncts()) {
                rows = limited(rows, condition, consumers);
            }
            return rows.equals(step.input()) ? step : step.withInput(rows);
        });
    }

    private static Plan limited(Plan step, Expression condition, PlanStepConsumerIndex consumers) {
        if (consumers.isShared(step) || !condition.arguments().stream().allMatch(MergeProjections::isTrivial)) {
            return step;
        }
        if (step.is(Project.KIND)) {
            return step.withInput(limited(step.input(), Project.of(step).inline(condition), consumers));
        }
        if (step.is(Filter.KIND)) {
            return step.withInput(limited(step.input(), condition, consumers));
        }
        Rank.Ordinal number = step.is(Rank.KIND) ? Rank.of(step).number() : null;
        long last = number == null ? Long.MAX_VALUE : highest(number.column(), condition);
        return last < Long.MAX_VALUE && last < RankKind.lastNumber(step) ? RankKind.upTo(step, last) : step;
    }

    /** The highest value of a column for which a condition can hold. */
    private static long highest(String column, Expression condition) {
        List<Expression> sides = condition.arguments();
        if (!(condition instanceof Expression.Call call) || sides.size() != 2) {
            return Long.MAX_VALUE;
        }
        boolean mirrored = sides.get(0) instanceof Expression.Literal;
        if (!(sides.get(mirrored ? 1 : 0) instanceof Expression.Reference reference
                && reference.name().equals(column)
                && sides.get(mirrored ? 0 : 1) instanceof Expression.Literal literal
                && literal.value() instanceof Long bound)) {
            return Long.MAX_VALUE;
        }
        if (call.function().equals("=") || call.function().equals(mirrored ? ">=" : "<=")) {
            return Math.max(0, bound);
        }
        return call.function().equals(mirrored ? ">" : "<") ? Math.max(1, bound) - 1 : Long.MAX_VALUE;
    }
}

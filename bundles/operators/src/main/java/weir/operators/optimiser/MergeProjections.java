package weir.operators.optimiser;

import java.util.List;
import weir.api.algebra.Project;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Makes one projection of two, unless that would compute something twice or only for some rows, and drops one that changes nothing. */
public final class MergeProjections implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("merge-projections", "Makes one projection of two that follow each other.");
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        return merged(plan.withInput(plan.input().transform(step -> {
            Plan merged = merged(step);
            return merged.equals(Project.keeping(merged.inputs().isEmpty() ? merged : merged.input())
                            .plan())
                    ? merged.input()
                    : merged;
        })));
    }

    private static Plan merged(Plan step) {
        if (!step.is(Project.KIND) || !step.input().is(Project.KIND)) {
            return step;
        }
        List<Assignment> upper = Project.of(step).columns();
        Project lower = Project.of(step.input());
        if (!lower.columns().stream()
                .allMatch(column -> isTrivial(column.expression()) || isOnlyPassedOn(column, upper))) {
            return step;
        }
        return new Project(
                        lower.input(),
                        upper.stream()
                                .map(column -> new Assignment(column.name(), lower.inline(column.expression())))
                                .toList())
                .plan();
    }

    static boolean isTrivial(Expression expression) {
        return expression instanceof Expression.Reference || expression instanceof Expression.Literal;
    }

    private static boolean isOnlyPassedOn(Assignment column, List<Assignment> upper) {
        List<Expression> readers = upper.stream()
                .map(Assignment::expression)
                .filter(expression -> expression.columns().contains(column.name()))
                .toList();
        return readers.size() <= 1 && readers.stream().allMatch(MergeProjections::isTrivial);
    }
}

package weir.operators.optimiser;

import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.RunException;

/** Computes once what reads no column, and drops a filter that is always true. */
public final class FoldConstants implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("fold-constants", "Computes once what does not depend on a row.");
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        return plan.transform(step -> {
            if (!step.is(Filter.KIND) && !step.is(Project.KIND) && !step.is(Join.KIND)) {
                return step;
            }
            Plan folded = step.withParameters(
                    step.parameters().mapExpressions(whole -> whole.transform(part -> fold(part, context))));
            boolean keepsAll =
                    folded.is(Filter.KIND) && Filter.of(folded).condition().equals(Expression.Literal.TRUE);
            return keepsAll ? folded.input() : folded;
        });
    }

    private static Expression fold(Expression expression, PlanContext context) {
        if (!(expression instanceof Expression.Call)
                || !expression.arguments().stream().allMatch(Expression.Literal.class::isInstance)) {
            return expression;
        }
        try {
            return context.evaluate(expression);
        } catch (RunException hasNoValue) {
            // It fails only if a row gets as far as to need it.
            return expression;
        }
    }
}

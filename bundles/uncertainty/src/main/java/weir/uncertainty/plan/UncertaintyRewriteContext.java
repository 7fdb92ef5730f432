package weir.uncertainty.plan;

import java.util.HashSet;
import java.util.Set;
import weir.api.bind.PlanContext;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.uncertainty.symbolic.ProbabilityQuestionCompiler;
import weir.uncertainty.symbolic.RandomVariable;

/** What the rules share while one plan is lowered. */
final class UncertaintyRewriteContext {
    private final PlanContext context;
    private final boolean shaped;
    private final Set<String> taken = new HashSet<>();
    private boolean shapeWasRead;

    /** @param shaped whether aggregates give their whole distribution, and not just its mean and variance */
    UncertaintyRewriteContext(Plan plan, PlanContext context, boolean shaped) {
        this.context = context;
        this.shaped = shaped;
        plan.steps().forEach(step -> taken.addAll(step.own().names()));
    }

    PlanContext context() {
        return context;
    }

    boolean isShaped() {
        return shaped;
    }

    boolean shapeWasRead() {
        return shapeWasRead;
    }

    ProbabilityQuestionCompiler compiler(RowUncertainty uncertainty) {
        return new ProbabilityQuestionCompiler(uncertainty.variables(), () -> shapeWasRead = true);
    }

    UncertainExpressionRewriter uncertainExpressions(RowUncertainty uncertainty) {
        return new UncertainExpressionRewriter(uncertainty, compiler(uncertainty));
    }

    /** A column or a variable with a name that nothing else in the plan has. */
    Expression.Reference fresh(String role, Type type) {
        for (int number = taken.size(); ; number++) {
            if (taken.add("$" + role + number)) {
                return new Expression.Reference("$" + role + number, type);
            }
        }
    }

    /** Adds that nothing is known of a column's true value. */
    RowUncertainty withUnknown(RowUncertainty uncertainty, Field column, String obstacle, boolean recorded) {
        Expression.Reference unknown = fresh("unknown", column.type());
        return uncertainty
                .with(unknown.name(), RandomVariable.unknown(obstacle, recorded))
                .withValue(column.name(), unknown);
    }
}

package weir.uncertainty.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.algebra.Project;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.uncertainty.symbolic.RandomVariable;
import weir.uncertainty.symbolic.UnsupportedUncertaintyException;

/** Takes rows through a projection, with hidden columns for all that the doubt about them needs. Variables get new names. */
final class UncertainProjectionRewriter {
    private final UncertaintyRewriteContext lowering;
    private final RowUncertainty below;
    private final Map<String, Expression> renamed = new HashMap<>();
    private final Map<String, RandomVariable> variables = new HashMap<>();
    private final List<Assignment> hidden = new ArrayList<>();

    private UncertainProjectionRewriter(UncertaintyRewriteContext lowering, RowUncertainty below) {
        this.lowering = lowering;
        this.below = below;
    }

    static StepWithUncertainty of(
            List<Assignment> columns, StepWithUncertainty input, UncertaintyRewriteContext lowering) {
        return new UncertainProjectionRewriter(lowering, input.uncertainty()).project(columns, input.plan());
    }

    /** Rows whose hidden columns and variables are their own, even if another input reads the same step. */
    static StepWithUncertainty apart(Plan original, StepWithUncertainty input, UncertaintyRewriteContext lowering) {
        return input.isCertain()
                ? StepWithUncertainty.certain(input.narrowedTo(original))
                : of(Project.keeping(original).columns(), input, lowering);
    }

    /** The projection of a query's result, after which nothing is asked. */
    static Plan last(List<Assignment> columns, StepWithUncertainty input, UncertaintyRewriteContext lowering) {
        UncertainExpressionRewriter expressions = lowering.uncertainExpressions(input.uncertainty());
        var shown = new ArrayList<Assignment>();
        for (Assignment column : columns) {
            Expression truth = expressions.truth(column.expression());
            if (!input.uncertainty().isRecorded(truth)) {
                boolean known = lowering.compiler(input.uncertainty()).variablesIn(List.of(truth)).stream()
                        .allMatch(variable -> variable.obstacle() == null);
                throw new UnsupportedUncertaintyException(
                        "'" + column.name() + "' comes from rows that may not exist, so it has no one value; put "
                                + (known ? "EXPECTED or MOST_LIKELY around it, or RECORDED" : "RECORDED around it")
                                + " to take all those rows as they are");
            }
            shown.add(new Assignment(column.name(), expressions.recorded(column.expression())));
        }
        return new Project(input.plan(), shown).plan();
    }

    private StepWithUncertainty project(List<Assignment> columns, Plan input) {
        UncertainExpressionRewriter expressions = lowering.uncertainExpressions(below);
        var all = new ArrayList<Assignment>();
        var values = new HashMap<String, Expression>();
        for (Assignment column : columns) {
            Expression truth = expressions.truth(column.expression());
            if (below.isCertain(truth)) {
                all.add(new Assignment(column.name(), truth));
            } else {
                all.add(new Assignment(column.name(), expressions.recorded(column.expression())));
                values.put(column.name(), carried(truth));
            }
        }
        Expression exists = carried(below.exists());
        Expression filled = carried(below.filled());
        List<Expression> checks = variables.isEmpty()
                ? List.of()
                : below.checks().stream().map(this::carried).toList();
        all.addAll(hidden);
        return new StepWithUncertainty(
                new Project(input, all).plan(), new RowUncertainty(values, exists, filled, checks, variables));
    }

    private Expression carried(Expression expression) {
        return expression.transform(part -> part instanceof Expression.Reference name
                ? renamed.computeIfAbsent(name.name(), unused -> carry(name))
                : part);
    }

    private Expression carry(Expression.Reference name) {
        RandomVariable variable = below.variables().get(name.name());
        if (variable == null) {
            return hide("kept", name);
        }
        Expression.Reference fresh = lowering.fresh("variable", name.type());
        variables.put(fresh.name(), variable.withDistribution(hide("law", variable.distribution())));
        return fresh;
    }

    private Expression hide(String role, Expression value) {
        Expression.Reference column = lowering.fresh(role, value.type());
        hidden.add(new Assignment(column.name(), value));
        return column;
    }
}

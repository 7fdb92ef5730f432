package weir.uncertainty.plan;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import weir.api.algebra.Project;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.Place;
import weir.uncertainty.declare.DistributionDeclarationMacros;
import weir.uncertainty.declare.UncertaintyAnnotation;
import weir.uncertainty.symbolic.UnsupportedUncertaintyException;

/** Takes the notes out of a plan, and replaces its asks. A plan with none reads its rows as they were recorded. */
public final class AddUncertainty implements Rewrite {
    /** The name puts it after the rewrite that works out the quality attributes, which a note may read. */
    @Override
    public Description describe() {
        return Description.of(
                "add_uncertainty", "Works out the probabilities and the distributions that a query asks for.");
    }

    @Override
    public Phase phase() {
        return Phase.ADD_COLUMNS;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        Place outermostAsk = null;
        for (Plan step : plan.steps()) {
            List<Expression.Marker> markers = step.is(UncertaintyAnnotation.KIND) ? List.of() : markersIn(step);
            for (Expression.Marker marker : markers) {
                if (DistributionDeclarationMacros.behind(marker).isPresent()) {
                    throw DistributionDeclarationMacros.misplaced(marker);
                }
            }
            outermostAsk = markers.stream()
                    .filter(marker -> UncertaintyMacro.behind(marker).isPresent())
                    .findFirst()
                    .map(Expression.Marker::place)
                    .orElse(outermostAsk);
        }
        if (outermostAsk == null) {
            return plan.transform(step -> step.is(UncertaintyAnnotation.KIND) ? step.input() : step);
        }
        try {
            var cheaply = new UncertaintyRewriteContext(plan, context, false);
            Plan lowered = lower(plan, cheaply);
            return cheaply.shapeWasRead() ? lower(plan, new UncertaintyRewriteContext(plan, context, true)) : lowered;
        } catch (UnsupportedUncertaintyException unsupportedUncertainty) {
            throw unsupportedUncertainty.at(outermostAsk);
        }
    }

    private static Plan lower(Plan plan, UncertaintyRewriteContext lowering) {
        var steps = new UncertainStepRewriter(lowering);
        var lowered = new HashMap<Plan, StepWithUncertainty>();
        for (Plan step : plan.input().steps()) {
            lowered.put(
                    step,
                    steps.lower(
                            step,
                            step.inputs().stream()
                                    .map(input -> requireNonNull(lowered.get(input)))
                                    .toList()));
        }
        return UncertainProjectionRewriter.last(
                Project.of(plan).columns(), requireNonNull(lowered.get(plan.input())), lowering);
    }

    private static List<Expression.Marker> markersIn(Plan step) {
        return step.parameters().expressions().stream()
                .flatMap(expression -> expression.parts().stream())
                .filter(Expression.Marker.class::isInstance)
                .map(Expression.Marker.class::cast)
                .toList();
    }
}

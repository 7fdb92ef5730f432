package weir.quality.plan;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.operator.Lineage;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Replaces the markers of a query's quality functions, adding the columns that they need and no others. */
public final class AddQualityAttributes implements Rewrite {
    @Override
    public Description describe() {
        return Description.of(
                "add-quality-attributes", "Works out the quality attributes and errors that a query asks for.");
    }

    @Override
    public Phase phase() {
        return Phase.ADD_COLUMNS;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        if (plan.steps().stream().noneMatch(AddQualityAttributes::mayConcernQuality)) {
            return plan;
        }
        var names = new StepWithAddedColumns.FreshNames(plan);
        var builders = new LinkedHashMap<Plan, StepWithAddedColumns>();
        var attributes = new QualityAttributePropagation();
        for (Plan step : plan.steps()) {
            var builder = new StepWithAddedColumns(
                    step,
                    context.properties(step),
                    step.inputs().stream()
                            .map(input -> requireNonNull(builders.get(input)))
                            .toList(),
                    names);
            builders.put(step, builder);
            if (!step.is(QualityPlaceholderStep.KIND) && !step.inputs().isEmpty()) {
                // A join's condition speaks of both its inputs.
                StepWithAddedColumns rows = builder.joins() ? builder : builder.input();
                builder.mapExpressions(expression -> attributes.resolve(expression, rows));
            }
        }
        builders.values().forEach(StepWithAddedColumns::finish);
        Plan finished = requireNonNull(builders.get(plan)).finished();
        List<String> bare = QualityResultColumnFinder.of(plan, context);
        // Only a history makes a column rest on other rows than its own.
        return bare.isEmpty()
                        || finished.steps().stream()
                                .noneMatch(step ->
                                        Lineage.of(step, context).history().isPresent())
                ? finished
                : finished.withParameters(finished.parameters().with(CommonParameters.DESCRIPTIVE, bare));
    }

    private static boolean mayConcernQuality(Plan step) {
        return step.is(QualityPlaceholderStep.KIND)
                || step.parameters().expressions().stream()
                        .flatMap(expression -> expression.parts().stream())
                        .anyMatch(Expression.Marker.class::isInstance);
    }
}

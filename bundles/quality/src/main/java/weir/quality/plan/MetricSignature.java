package weir.quality.plan;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.NavigableMap;
import java.util.TreeMap;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.quality.metric.Combine;

/**
 * What a query, or another metric, needs to know of a metric.
 *
 * @param isScore whether it runs from 0 to 1, as far as its kind tells
 */
public record MetricSignature(String name, String iri, Combine combine, boolean isScore) {
    /** The attributes of a plan's rows by name, in any letter case, and in alphabetical order. */
    public static NavigableMap<String, MetricSignature> of(Plan plan) {
        var byStep = new HashMap<Plan, NavigableMap<String, MetricSignature>>();
        for (Plan step : plan.steps()) {
            var headers = new TreeMap<String, MetricSignature>(String.CASE_INSENSITIVE_ORDER);
            if (step.is(QualityPlaceholderStep.KIND)) {
                QualityPlaceholderStep.of(step)
                        .metrics()
                        .forEach(metric -> headers.put(metric.header().name, metric.header()));
            }
            step.inputs().stream()
                    .limit(StepWithAddedColumns.feedingInputs(step))
                    .forEach(input -> requireNonNull(byStep.get(input)).forEach(headers::putIfAbsent));
            byStep.put(step, headers);
        }
        return requireNonNull(byStep.get(plan));
    }

    /** Stands for a row's value of this metric, until the plan is rewritten. */
    public Expression marker(Place place) {
        return new QualityAttributeReference(name, "").marker(QualityAttributeMacro.QUALITY, place);
    }

    /** Whether the worst of some values is the greatest. */
    boolean isWorseWhenGreater() {
        return combine == Combine.MAX || (!isScore && combine == Combine.MEAN);
    }
}

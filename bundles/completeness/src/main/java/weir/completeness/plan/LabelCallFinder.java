package weir.completeness.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.algebra.Filter;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.completeness.label.CompletenessLabelFunction;

/** Finds the markers that are this bundle's to replace. */
final class LabelCallFinder {
    private LabelCallFinder() {}

    static Stream<Expression.Marker> labelsIn(Expression expression) {
        return expression.parts().stream()
                .filter(part -> CompletenessLabelFunction.markedBy(part).isPresent())
                .map(Expression.Marker.class::cast);
    }

    static boolean asksForLabel(Expression expression) {
        return labelsIn(expression).findAny().isPresent();
    }

    static List<Expression.Marker> labelsIn(Plan step) {
        return step.parameters().expressions().stream()
                .flatMap(LabelCallFinder::labelsIn)
                .toList();
    }

    /** The marker of EMIT WHEN COMPLETE, if the step is its filter. */
    static Optional<Expression.Marker> gateOf(Plan step) {
        return step.is(Filter.KIND)
                        && Filter.of(step).condition() instanceof Expression.Marker marker
                        && marker.name().equals(Filter.WHEN_COMPLETE)
                ? Optional.of(marker)
                : Optional.empty();
    }

    static boolean areIn(Plan step) {
        return !labelsIn(step).isEmpty() || gateOf(step).isPresent();
    }
}

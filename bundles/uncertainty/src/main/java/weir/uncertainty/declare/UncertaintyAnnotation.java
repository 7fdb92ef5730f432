package weir.uncertainty.declare;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * What CREATE UNCERTAINTY leaves in a relation's plan, for the rewrite to read and remove.
 *
 * @param existence the probability that a row exists, unless every row does
 * @param distributions each of some columns, with the marker of a {@link DistributionDeclarationMacros}
 */
public record UncertaintyAnnotation(
        Plan input, String relation, @Nullable Expression existence, List<Assignment> distributions) {
    public static final String KIND = "uncertainty_note";

    public static UncertaintyAnnotation of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new UncertaintyAnnotation(
                plan.input(),
                parameters.text("relation"),
                parameters.find("existence", Expression.class).orElse(null),
                parameters.list("distributions", Assignment.class));
    }

    Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("relation", relation)
                .with("existence", existence)
                .with("distributions", distributions);
        return Plan.carrying(KIND, parameters, List.of(input), Schema.EMPTY);
    }
}

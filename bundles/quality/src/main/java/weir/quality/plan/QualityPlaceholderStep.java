package weir.quality.plan;

import java.util.List;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** What CREATE QUALITY leaves in a relation's plan. The rewrite replaces it with the steps that a query needs: often none. */
public record QualityPlaceholderStep(Plan input, List<MetricDefinition> metrics) {
    static final String KIND = "quality_note";

    static QualityPlaceholderStep of(Plan plan) {
        return new QualityPlaceholderStep(
                plan.input(),
                plan.parameters().list("metrics", Parameters.class).stream()
                        .map(MetricDefinition::of)
                        .toList());
    }

    public Plan plan() {
        return Plan.carrying(
                KIND,
                Parameters.NONE.with(
                        "metrics",
                        metrics.stream().map(MetricDefinition::stored).toList()),
                List.of(input),
                Schema.EMPTY);
    }

    /** Tells the declarations that wrap a note that it changes no row. */
    public static final class QualityAnnotationKind implements OperatorKind {
        @Override
        public Description describe() {
            return Description.of(KIND, "Holds a relation's metrics while a query is planned.");
        }

        @Override
        public Operator create(Plan step, OperatorContext context) {
            return (Operator.Stateless) (input, rows, out) -> out.emit(rows);
        }

        @Override
        public Lineage lineage(Plan step) {
            return new Lineage.RowByRow();
        }
    }
}

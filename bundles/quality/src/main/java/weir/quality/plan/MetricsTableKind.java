package weir.quality.plan;

import java.util.List;
import java.util.Locale;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;

/** {@code FROM METRICS(relation)}: a table of the relation's metrics. It reads none of its rows. */
public final class MetricsTableKind implements OperatorKind {
    private static final String KIND = "metrics";
    private static final Schema COLUMNS = Schema.of(
            new Field("name", Type.STRING),
            new Field("iri", Type.STRING),
            new Field("combine", Type.STRING),
            new Field("is_score", Type.BOOLEAN));

    @Override
    public Description describe() {
        return Description.of(
                KIND,
                "The metrics of a relation.",
                Parameter.required("relation", Parameter.Kind.RELATION, "a stream, a table or a view"));
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        List<Parameters> metrics = MetricSignature.of(
                        arguments.relations().get(0).plan())
                .values()
                .stream()
                .map(header -> Parameters.NONE
                        .with("name", header.name())
                        .with("iri", header.iri())
                        .with("combine", header.combine().name().toLowerCase(Locale.ROOT))
                        .with("is_score", header.isScore()))
                .toList();
        return Plan.making(KIND, Parameters.NONE.with(KIND, metrics), List.of(), COLUMNS);
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        List<BoxedRow> rows = step.parameters().list(KIND, Parameters.class).stream()
                .map(metric -> BoxedRow.ofValues(
                        metric.text("name"), metric.text("iri"), metric.text("combine"), metric.flag("is_score")))
                .toList();
        return new Operator.Stateless() {
            @Override
            public void accept(int input, Batch none, Output out) {}

            @Override
            public long advance(long watermark, Output out) {
                out.emit(Batch.at(EventTime.BEGINNING, BoxedRow.toColumns(COLUMNS.types(), rows), rows.size()));
                return watermark;
            }
        };
    }

    @Override
    public String explain(Plan step) {
        return "of a relation";
    }
}

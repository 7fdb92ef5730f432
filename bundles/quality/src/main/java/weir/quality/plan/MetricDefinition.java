package weir.quality.plan;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.quality.metric.Combine;

/**
 * A metric as plain data. Its expressions are over the relation's columns, the columns of its steps, and markers for
 * other metrics.
 *
 * @param errorBounds by the names of the columns whose errors they are, as are the standard errors
 */
public record MetricDefinition(
        MetricSignature header,
        List<MetricStep> steps,
        Expression value,
        Expression reason,
        List<Assignment> errorBounds,
        List<Assignment> standardErrors) {
    /**
     * An operator that appends a column, if anything reads that.
     *
     * @param inOrder whether it needs the rows in order of time
     */
    public record MetricStep(String operator, Parameters parameters, Field column, boolean inOrder) {
        static MetricStep of(Parameters stored) {
            var column = new Field(stored.text("column"), Type.valueOf(stored.text("type")));
            return new MetricStep(
                    stored.text("operator"),
                    stored.get("parameters", Parameters.class),
                    column,
                    stored.flag("in_order"));
        }

        Parameters stored() {
            return Parameters.NONE
                    .with("operator", operator)
                    .with("parameters", parameters)
                    .with("column", column.name())
                    .with("type", column.type().name())
                    .with("in_order", inOrder);
        }
    }

    /** A metric that has a name, and as yet no value. */
    public static MetricDefinition announced(MetricSignature header) {
        return new MetricDefinition(
                header,
                List.of(),
                DoubleExpressionBuilder.UNKNOWN,
                DoubleExpressionBuilder.UNKNOWN,
                List.of(),
                List.of());
    }

    /** The columns of the relation that its value reads, and the markers. */
    public List<Expression> reads() {
        return readsOf(value).distinct().toList();
    }

    /** The names of the metrics that it builds on. */
    public List<String> dependencies() {
        return reads().stream()
                .flatMap(read -> QualityAttributeReference.in(read).stream())
                .map(QualityAttributeReference::name)
                .distinct()
                .toList();
    }

    /** A text that shows what it read, such as "Range: temp = 71.5". */
    public Expression listOfReads(String kind) {
        Expression list = DoubleExpressionBuilder.text(kind);
        var shown = new HashSet<String>();
        for (Expression read : reads()) {
            String label = QualityAttributeReference.in(read)
                    .map(QualityAttributeReference::name)
                    .orElse(read.toString());
            if (shown.add(label)) {
                Expression spelt = DoubleExpressionBuilder.firstKnown(
                        new Expression.Call("cast", List.of(read), Type.STRING), DoubleExpressionBuilder.text("NULL"));
                list = joined(
                        list,
                        joined(DoubleExpressionBuilder.text((shown.size() == 1 ? ": " : ", ") + label + " = "), spelt));
            }
        }
        return list;
    }

    Optional<MetricStep> stepFor(Expression column) {
        return steps.stream()
                .filter(step -> Expression.Reference.to(step.column).equals(column))
                .findFirst();
    }

    private Stream<Expression> readsOf(Expression expression) {
        Optional<MetricStep> step = stepFor(expression);
        if (step.isPresent()) {
            return step.get().parameters.expressions().stream().flatMap(this::readsOf);
        }
        return expression instanceof Expression.Reference
                        || QualityAttributeReference.in(expression).isPresent()
                ? Stream.of(expression)
                : expression.arguments().stream().flatMap(this::readsOf);
    }

    private static Expression joined(Expression first, Expression second) {
        return new Expression.Call("||", List.of(first, second), Type.STRING);
    }

    static MetricDefinition of(Parameters stored) {
        var header = new MetricSignature(
                stored.text("name"), stored.text("iri"), Combine.valueOf(stored.text("combine")), stored.flag("score"));
        return new MetricDefinition(
                header,
                stored.list("steps", Parameters.class).stream()
                        .map(MetricStep::of)
                        .toList(),
                stored.expression("value"),
                stored.expression("reason"),
                stored.list("error_bounds", Assignment.class),
                stored.list("standard_errors", Assignment.class));
    }

    Parameters stored() {
        return Parameters.NONE
                .with("name", header.name())
                .with("iri", header.iri())
                .with("combine", header.combine().name())
                .with("score", header.isScore())
                .with("steps", steps.stream().map(MetricStep::stored).toList())
                .with("value", value)
                .with("reason", reason)
                .with("error_bounds", errorBounds)
                .with("standard_errors", standardErrors);
    }
}

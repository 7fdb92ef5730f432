package weir.quality.kinds;

import static weir.quality.kinds.StockMetricKinds.COLUMN;
import static weir.quality.kinds.StockMetricKinds.kind;
import static weir.quality.plan.DoubleExpressionBuilder.*;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.quality.metric.Capability;
import weir.quality.metric.Dimension;
import weir.quality.metric.Metric;
import weir.quality.metric.MetricKind;
import weir.quality.plan.DoubleExpressionBuilder;
import weir.quality.steps.AgeMetricOperator;

/** The kinds whose value is a quantity, and the one whose value is whatever the user computes. */
final class QuantityMetricKinds {
    private static final Parameter ARRIVAL = Parameter.optional(
            "column", Parameter.Kind.TEXT, "the column with the time of arrival; without it, the clock's");
    private static final Parameter ERROR =
            Parameter.optional("error", Parameter.Kind.NUMBER, "the worst-case error, or the column that holds it");
    private static final Parameter STANDARD_ERROR = Parameter.optional(
            "standardError", Parameter.Kind.NUMBER, "the standard error, or the column that holds it");
    private static final Parameter EXPRESSION =
            Parameter.required("expression", Parameter.Kind.EXPRESSION, "a condition or a number, in CQL");

    private QuantityMetricKinds() {}

    static List<MetricKind> kinds() {
        return List.of(
                kind(
                        Description.of("Age", "The seconds since a row's event time.", ARRIVAL),
                        Dimension.TIMELINESS,
                        QuantityMetricKinds::age),
                kind(
                        Description.of(
                                "Accuracy",
                                "The error of a column's values.",
                                COLUMN,
                                ERROR,
                                STANDARD_ERROR,
                                Metric.DEVICE,
                                Metric.OBSERVES),
                        Dimension.ACCURACY,
                        QuantityMetricKinds::accuracy),
                kind(Description.of("Volume", "The number of rows behind a result."), Dimension.VOLUME, metric -> ONE),
                kind(
                        Description.of("Expression", "The value of an expression; true is 1.", EXPRESSION),
                        null,
                        QuantityMetricKinds::expression));
    }

    private static Expression age(Metric metric) {
        if (metric.relation().isTable()) {
            throw metric.wrong(ARRIVAL, "a table's rows have no event time, and so no age; declare dq:Age on a stream");
        }
        boolean logical = Scan.under(metric.relation().plan()).stream().anyMatch(Scan::hasLogicalTime);
        Expression arrival = metric.has(ARRIVAL) ? metric.column(ARRIVAL) : null;
        Type needed = logical ? Type.BIGINT : Type.TIMESTAMP;
        if (arrival == null ? logical : arrival.type() != needed) {
            throw metric.wrong(
                    ARRIVAL,
                    "on this stream's time, dq:Age needs a dq:column of the type " + needed
                            + " with the time of arrival");
        }
        return metric.step(AgeMetricOperator.KIND, AgeMetricOperator.parameters(arrival), Type.DOUBLE);
    }

    private static Expression accuracy(Metric metric) {
        StockMetricKinds.numericColumn(metric, COLUMN);
        Expression column = metric.column(COLUMN);
        Optional<Expression> bound = error(metric, ERROR, Capability.ERROR, Capability.RELATIVE_ERROR);
        Optional<Expression> standard =
                error(metric, STANDARD_ERROR, Capability.STANDARD_ERROR, Capability.RELATIVE_STANDARD_ERROR);
        bound.ifPresent(error -> metric.stateErrorBound(column, error));
        standard.ifPresent(error -> metric.stateStandardError(column, error));
        return whereKnown(
                column,
                bound.or(() -> standard)
                        .orElseThrow(
                                () -> metric.wrong(
                                        Metric.DEVICE,
                                        "a dq:Accuracy needs dq:error, dq:standardError, or a dq:device whose sosa:Sensor has an ssn-system:Accuracy or Precision with a schema:value, minValue or maxValue")));
    }

    /** The device's own error, which is the worse if it has one of each kind, or else the metric's. */
    private static Optional<Expression> error(
            Metric metric, Parameter property, Capability absolute, Capability relative) {
        Optional<Expression> ofDevice = Stream.concat(
                        metric.ofDevice(absolute).stream(),
                        metric.ofDevice(relative).stream()
                                .map(share -> DoubleExpressionBuilder.times(
                                        share, abs(StockMetricKinds.numericColumn(metric, COLUMN)))))
                .reduce((one, other) -> DoubleExpressionBuilder.greatest(one, other));
        if (!metric.has(property)) {
            return ofDevice;
        }
        if (metric.isNumber(property) && metric.number(property) < 0) {
            throw metric.wrong(property, "an error is a distance, so dq:" + property.name() + " must not be negative");
        }
        Expression stated = metric.isNumber(property)
                ? number(metric.number(property))
                : abs(StockMetricKinds.numericColumn(metric, property));
        return Optional.of(firstKnown(ofDevice.orElse(UNKNOWN), stated));
    }

    private static Expression expression(Metric metric) {
        Expression value = metric.expression(EXPRESSION);
        if (!value.type().isNumber() && value.type() != Type.BOOLEAN) {
            throw metric.wrong(
                    EXPRESSION, "this expression gives a " + value.type() + "; a metric needs a condition or a number");
        }
        return value;
    }
}

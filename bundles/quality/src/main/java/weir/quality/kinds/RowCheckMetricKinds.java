package weir.quality.kinds;

import static java.util.Objects.requireNonNull;
import static weir.quality.kinds.StockMetricKinds.COLUMN;
import static weir.quality.kinds.StockMetricKinds.kind;
import static weir.quality.plan.DoubleExpressionBuilder.*;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.quality.metric.Capability;
import weir.quality.metric.Dimension;
import weir.quality.metric.Metric;
import weir.quality.metric.MetricKind;
import weir.quality.plan.DoubleExpressionBuilder;
import weir.quality.steps.RegexMetricOperator;
import weir.support.regex.RegexMatcher;

/** The kinds that look at one row's values alone. */
final class RowCheckMetricKinds {
    private static final Parameter MIN = Parameter.optional("min", Parameter.Kind.NUMBER, "the least good value");
    private static final Parameter MAX = Parameter.optional("max", Parameter.Kind.NUMBER, "the greatest good value");
    private static final Parameter VALUE =
            Parameter.required("value", Parameter.Kind.TEXT, "the good values, as in dq:value \"a\", \"b\"");
    private static final Parameter REGEX =
            Parameter.required("regex", Parameter.Kind.TEXT, "a regular expression for the whole text");

    private RowCheckMetricKinds() {}

    static List<MetricKind> kinds() {
        return List.of(
                kind(
                        Description.of("Presence", "The share of some columns that are not NULL.", COLUMN),
                        Dimension.COMPLETENESS,
                        RowCheckMetricKinds::presence),
                kind(
                        Description.of(
                                "Range",
                                "Whether a value lies between bounds.",
                                COLUMN,
                                MIN,
                                MAX,
                                Metric.DEVICE,
                                Metric.OBSERVES),
                        Dimension.CONSISTENCY,
                        RowCheckMetricKinds::range),
                kind(
                        Description.of("OneOf", "Whether a value is one of a list.", COLUMN, VALUE),
                        Dimension.CONSISTENCY,
                        RowCheckMetricKinds::oneOf),
                kind(
                        Description.of("Pattern", "Whether a text matches a regular expression.", COLUMN, REGEX),
                        Dimension.CONSISTENCY,
                        RowCheckMetricKinds::pattern));
    }

    private static Expression presence(Metric metric) {
        List<Expression> columns = metric.columns(COLUMN);
        if (columns.size() == 1) {
            return isKnown(columns.get(0));
        }
        return over(
                sum(columns.stream()
                        .map(column -> choose(isNull(column), ZERO, ONE))
                        .toList()),
                number(columns.size()));
    }

    private static Expression range(Metric metric) {
        Expression column = metric.column(COLUMN);
        if (!column.type().isNumber() && column.type() != Type.TIMESTAMP) {
            throw metric.wrong(
                    COLUMN,
                    "the column '" + column + "' is a " + column.type()
                            + ", which has no range; check it with dq:OneOf or dq:Pattern");
        }
        Optional<Expression> min = bound(metric, MIN, column);
        Optional<Expression> max = bound(metric, MAX, column);
        if (min.isPresent() && max.isPresent() && valueOf(min.get()) > valueOf(max.get())) {
            throw metric.wrong(MIN, "dq:min is above dq:max, so no value could pass; swap them");
        }
        if (metric.has(Metric.DEVICE)) {
            return rangeOfDevice(metric, min, max);
        }
        if (min.isEmpty() && max.isEmpty()) {
            throw metric.wrong(MIN, "a dq:Range needs dq:min, dq:max or dq:device");
        }
        // NaN is the greatest DOUBLE, and must fail even where there is no upper bound.
        Optional<Expression> top = column.type() == Type.DOUBLE ? max.or(() -> Optional.of(INFINITY)) : max;
        return Expression.allOf(Stream.of(
                        min.map(least -> metric.call(">=", column, least)),
                        top.map(most -> metric.call("<=", column, most)))
                .flatMap(Optional::stream)
                .toList());
    }

    /** The metric's own bounds stand in for those that a device lacks. With neither, the row cannot be judged. */
    private static Expression rangeOfDevice(Metric metric, Optional<Expression> min, Optional<Expression> max) {
        Expression value = StockMetricKinds.numericColumn(metric, COLUMN);
        Optional<Expression> ownMin = metric.ofDevice(Capability.MIN);
        Optional<Expression> ownMax = metric.ofDevice(Capability.MAX);
        if (ownMin.isEmpty() && ownMax.isEmpty()) {
            throw metric.wrong(
                    Metric.DEVICE,
                    "no sosa:Sensor here has an ssn-system:MeasurementRange with schema:minValue or schema:maxValue; describe one, or leave out dq:device");
        }
        Expression least = firstKnown(
                ownMin.orElse(UNKNOWN), min.map(DoubleExpressionBuilder::real).orElse(UNKNOWN));
        Expression most = firstKnown(
                ownMax.orElse(UNKNOWN), max.map(DoubleExpressionBuilder::real).orElse(UNKNOWN));
        return whereKnown(
                firstKnown(least, most),
                Expression.allOf(List.of(
                        metric.call(">=", value, firstKnown(least, number(Double.NEGATIVE_INFINITY))),
                        metric.call("<=", value, firstKnown(most, INFINITY)))));
    }

    private static Optional<Expression> bound(Metric metric, Parameter property, Expression column) {
        List<Expression> bounds = metric.constants(property, column.type());
        if (bounds.size() > 1) {
            throw metric.wrong(property, "dq:" + property.name() + " has " + bounds.size() + " values; keep one");
        }
        return bounds.stream().findFirst();
    }

    private static double valueOf(Expression bound) {
        return ((Number) requireNonNull(((Expression.Literal) bound).value())).doubleValue();
    }

    private static Expression oneOf(Metric metric) {
        Expression column = metric.column(COLUMN);
        return metric.call(
                "in",
                Stream.concat(Stream.of(column), metric.constants(VALUE, column.type()).stream())
                        .toArray(Expression[]::new));
    }

    private static Expression pattern(Metric metric) {
        Expression column = metric.column(COLUMN);
        if (column.type() != Type.STRING) {
            throw metric.wrong(
                    COLUMN, "the column '" + column + "' is a " + column.type() + "; a dq:Pattern needs a STRING");
        }
        String regex = metric.text(REGEX);
        RegexMatcher.fault(regex).ifPresent(fault -> {
            throw metric.wrong(REGEX, fault);
        });
        return metric.step(RegexMetricOperator.KIND, RegexMetricOperator.parameters(column, regex), Type.BOOLEAN);
    }
}

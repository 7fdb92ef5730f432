package weir.quality.kinds;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.quality.metric.Combine;
import weir.quality.metric.Dimension;
import weir.quality.metric.Metric;
import weir.quality.metric.MetricKind;
import weir.quality.plan.DoubleExpressionBuilder;

/** The kinds of Weir's own vocabulary. */
public final class StockMetricKinds {
    static final Parameter COLUMN =
            Parameter.required("column", Parameter.Kind.TEXT, "the column to judge, as in dq:column \"temp\"");

    private StockMetricKinds() {}

    public static List<MetricKind> all() {
        return Stream.of(
                        RowCheckMetricKinds.kinds(),
                        HistoryMetricKinds.kinds(),
                        QuantityMetricKinds.kinds(),
                        List.of(WeightedMeanMetric.kind(), new RulesMetricKind()))
                .<MetricKind>flatMap(List::stream)
                .toList();
    }

    static MetricKind kind(
            Description description, @Nullable Dimension dimension, Function<Metric, Expression> definition) {
        return new StockMetricKind(description, Optional.ofNullable(dimension), definition);
    }

    /** The metric's column, as a DOUBLE. */
    static Expression numericColumn(Metric metric, Parameter property) {
        Expression column = metric.column(property);
        if (!column.type().isNumber()) {
            throw metric.wrong(
                    property, "the column '" + column + "' is a " + column.type() + "; name one that holds numbers");
        }
        return DoubleExpressionBuilder.real(column);
    }

    private record StockMetricKind(
            Description describe, Optional<Dimension> dimension, Function<Metric, Expression> definition)
            implements MetricKind {
        @Override
        public Combine combine() {
            return dimension.equals(Optional.of(Dimension.VOLUME)) ? Combine.SUM : Combine.MEAN;
        }

        @Override
        public Expression define(Metric metric) {
            return definition.apply(metric);
        }
    }
}

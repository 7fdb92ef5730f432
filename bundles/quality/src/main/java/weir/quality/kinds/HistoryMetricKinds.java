package weir.quality.kinds;

import static weir.quality.kinds.StockMetricKinds.COLUMN;
import static weir.quality.kinds.StockMetricKinds.kind;

import java.util.List;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.quality.metric.Dimension;
import weir.quality.metric.Metric;
import weir.quality.metric.MetricKind;
import weir.quality.steps.PreviousValueTracker;
import weir.quality.steps.StuckValueMetricOperator;
import weir.quality.steps.ValueJumpMetricOperator;

/** The kinds that compare a value with the earlier ones of its key. */
final class HistoryMetricKinds {
    private static final Parameter PER =
            Parameter.optional("per", Parameter.Kind.TEXT, "the columns that tell one sensor from another");
    private static final Parameter WITHIN =
            Parameter.optional("within", Parameter.Kind.DURATION, "the longest silence that a key's history outlasts");
    private static final Parameter ROWS = Parameter.required(
            "rows", Parameter.Kind.INTEGER, "how many equal values in succession mean that a sensor is stuck");
    private static final Parameter MAX =
            Parameter.required("max", Parameter.Kind.NUMBER, "the greatest good distance from the previous value");

    private HistoryMetricKinds() {}

    static List<MetricKind> kinds() {
        return List.of(
                kind(
                        Description.of("Variation", "Whether a value still changes.", COLUMN, PER, ROWS, WITHIN),
                        Dimension.CONSISTENCY,
                        HistoryMetricKinds::variation),
                kind(
                        Description.of("Step", "Whether a value is near the previous one.", COLUMN, PER, MAX, WITHIN),
                        Dimension.CONSISTENCY,
                        HistoryMetricKinds::step));
    }

    private static Expression variation(Metric metric) {
        double rows = metric.number(ROWS);
        if (rows < 2 || rows != Math.rint(rows)) {
            throw metric.wrong(ROWS, "dq:rows must be a whole number of at least 2");
        }
        return metric.stepInOrder(
                StuckValueMetricOperator.KIND,
                history(metric, metric.column(COLUMN)).with(StuckValueMetricOperator.ROWS, (long) rows),
                Type.DOUBLE);
    }

    private static Expression step(Metric metric) {
        double max = metric.number(MAX);
        if (max < 0) {
            throw metric.wrong(MAX, "dq:max is a distance, so it must not be negative");
        }
        return metric.stepInOrder(
                ValueJumpMetricOperator.KIND,
                history(metric, StockMetricKinds.numericColumn(metric, COLUMN)).with(ValueJumpMetricOperator.MAX, max),
                Type.DOUBLE);
    }

    private static Parameters history(Metric metric, Expression value) {
        return PreviousValueTracker.parameters(
                value, metric.columns(PER), metric.has(WITHIN) ? metric.duration(WITHIN) : null);
    }
}

package weir.quality.kinds;

import static weir.quality.plan.DoubleExpressionBuilder.*;

import java.util.ArrayList;
import java.util.List;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.quality.metric.Dimension;
import weir.quality.metric.Metric;
import weir.quality.metric.MetricKind;
import weir.quality.metric.Resource;

/** The weighted mean of those of its factors that are not NULL. */
final class WeightedMeanMetric {
    private static final Parameter FACTOR = Parameter.required(
            "factor", Parameter.Kind.TEXT, "what is weighed, as in dq:factor [ dq:metric :inRange ; dq:weight 2 ]");
    private static final Parameter METRIC =
            Parameter.required("metric", Parameter.Kind.TEXT, "the metric that a factor weighs");
    private static final Parameter WEIGHT =
            Parameter.optional("weight", Parameter.Kind.NUMBER, "a factor's weight; 1 if there is none");
    private static final Parameter GOOD =
            Parameter.optional("good", Parameter.Kind.NUMBER, "the value that counts as 1");
    private static final Parameter BAD = Parameter.optional("bad", Parameter.Kind.NUMBER, "the value that counts as 0");

    private WeightedMeanMetric() {}

    static MetricKind kind() {
        return StockMetricKinds.kind(
                Description.of("Weighted", "The weighted mean of other metrics.", FACTOR),
                Dimension.CONFIDENCE,
                WeightedMeanMetric::mean);
    }

    private static Expression mean(Metric metric) {
        var terms = new ArrayList<Expression>();
        var weights = new ArrayList<Expression>();
        for (Resource factor : metric.parts(FACTOR, List.of(METRIC, WEIGHT, GOOD, BAD))) {
            double weight = factor.has(WEIGHT) ? factor.number(WEIGHT) : 1;
            if (weight < 0) {
                throw factor.wrong(
                        WEIGHT,
                        "dq:weight must not be negative; to turn a metric around, give it dq:good 0 and dq:bad 1");
            }
            Resource.Attribute attribute = factor.attribute(METRIC);
            Expression missing = isNull(attribute.value());
            terms.add(choose(missing, ZERO, times(number(weight), score(factor, attribute))));
            weights.add(choose(missing, ZERO, number(weight)));
        }
        return over(sum(terms), sum(weights));
    }

    private static Expression score(Resource factor, Resource.Attribute attribute) {
        if (!factor.has(GOOD) && !factor.has(BAD)) {
            if (!attribute.isScore()) {
                throw factor.wrong(
                        METRIC,
                        "'" + attribute.name()
                                + "' does not run from 0 to 1; give this factor dq:good and dq:bad, the values that count as 1 and as 0");
            }
            return greatest(ZERO, least(ONE, attribute.value()));
        }
        double good = factor.number(GOOD);
        double bad = factor.number(BAD);
        if (good == bad) {
            throw factor.wrong(BAD, "dq:good and dq:bad must differ");
        }
        return greatest(ZERO, least(ONE, over(minus(attribute.value(), number(bad)), number(good - bad))));
    }
}

package weir.engine.runtime.load;

import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;

/** What a query's results are worth, by how late they are and how many rows they rest on, and the least that will do. */
public final class QualityOfService {
    public static final String KIND = "qos";

    static final Parameter LATENCY = Parameter.withDefault(
            "latency",
            Parameter.Kind.TEXT,
            "0:1",
            "rising latencies, each with a utility from 0 to 1, as in '0:1, 1s:1, 5s:0'");
    static final Parameter DELIVERED = Parameter.withDefault(
            "delivered",
            Parameter.Kind.TEXT,
            "0:0, 1:1",
            "rising shares of rows kept, each with a utility from 0 to 1, as in '0:0, 1:1'");
    static final Parameter AT_LEAST =
            Parameter.withDefault("at_least", Parameter.Kind.NUMBER, "0", "the least utility that meets the request");

    /** That of a query which has asked for nothing. */
    public static final QualityOfService USUAL = new QualityOfService(Options.NONE);

    private final QosUtilityCurve latency;
    private final QosUtilityCurve delivered;
    private final double atLeast;

    /** @throws ScriptException if they are wrong */
    public QualityOfService(Options options) {
        latency = QosUtilityCurve.of(options, LATENCY, QualityOfService::millis);
        delivered = QosUtilityCurve.of(options, DELIVERED, QosUtilityCurve::fraction);
        atLeast = options.number(AT_LEAST);
        if (atLeast < 0 || atLeast > 1) {
            throw options.wrong(AT_LEAST, "from 0 to 1");
        }
    }

    private static double millis(String text) {
        return TimeAmount.parse(text)
                .filter(amount -> amount.amount() == 0 || amount.unit() != TimeAmount.Unit.TICK)
                .map(amount -> (double) amount.length())
                .orElse(Double.NaN);
    }

    public double utility(double latencyMillis, double share) {
        return latency.at(latencyMillis) * delivered.at(share);
    }

    public boolean isMetBy(double utility) {
        return utility >= atLeast;
    }
}

package weir.engine.runtime.load;

import weir.api.bind.Declaration;
import weir.api.bind.DeclarationKind;
import weir.api.bind.PlanContext;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.time.TimeAmount;

/** What a query's results are worth, by how late they are and how many rows they rest on, and the least that will do. */
public final class QualityOfService {
    public static final String KIND = "qos";

    private static final Parameter LATENCY = Parameter.withDefault(
            "latency",
            Parameter.Kind.TEXT,
            "0:1",
            "rising latencies, each with a utility from 0 to 1, as in '0:1, 1s:1, 5s:0'");
    private static final Parameter DELIVERED = Parameter.withDefault(
            "delivered",
            Parameter.Kind.TEXT,
            "0:0, 1:1",
            "rising shares of rows kept, each with a utility from 0 to 1, as in '0:0, 1:1'");
    private static final Parameter AT_LEAST =
            Parameter.withDefault("at_least", Parameter.Kind.NUMBER, "0", "the least utility that meets the request");

    /** That of a query which has asked for nothing. */
    public static final QualityOfService USUAL = new QualityOfService(Options.NONE);

    private final UtilityCurve latency;
    private final UtilityCurve delivered;
    private final double atLeast;

    /** @throws ScriptException if they are wrong */
    public QualityOfService(Options options) {
        latency = UtilityCurve.of(options, LATENCY, QualityOfService::millis);
        delivered = UtilityCurve.of(options, DELIVERED, UtilityCurve::fraction);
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

    /** {@code CREATE QOS ON query}. The binder takes those on a query, so what comes here is on something else. */
    public static final class QosDeclarationKind implements DeclarationKind {
        @Override
        public Description describe() {
            return Description.of(
                    KIND,
                    "Says what a query's results are worth when they are late or rest on fewer rows.",
                    LATENCY,
                    DELIVERED,
                    AT_LEAST);
        }

        @Override
        public Plan declare(Declaration declaration, PlanContext context) {
            Name name = declaration.relation().name();
            throw new ScriptException(
                    name.place(),
                    "CREATE QOS is declared on a query, and " + name.text() + " is none; name one with CREATE QUERY");
        }
    }
}

package weir.shedders.stats;

import java.util.Map;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;

/** {@code FROM STATS()}, which is planned as a live stream of its own. */
public final class StatsTableFunctionKind implements OperatorKind {

    @Override
    public Description describe() {
        return Description.of(
                StatsTransport.NAME,
                "The figures of the session's inputs and queries, as a stream.",
                StatsTransport.EVERY);
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        TimeAmount every = arguments.values().get(StatsTransport.EVERY.name(), TimeAmount.class);
        if (every.length() < 1) {
            throw new ScriptException(arguments.placeOf(StatsTransport.EVERY), "every must be above 0");
        }

        Options options =
                Options.of(Map.of("transport", StatsTransport.NAME, StatsTransport.EVERY.name(), every.toString()));
        return context.liveStream(StatsRowBuilder.STREAM, StatsRowBuilder.COLUMNS, "ts", options);
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        throw new IllegalStateException("STATS is planned as a scan");
    }
}

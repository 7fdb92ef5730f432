package weir.engine.planner.history;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import weir.api.algebra.Scan;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.time.EventTime;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** The option {@code start} of a query. It stands among the declarations in the query's plan, so that it is stored and compared with that. */
public final class QueryStart {
    private static final String EARLIEST = "earliest";
    public static final Parameter START = Parameter.optional(
            "start", Parameter.Kind.TEXT, "'earliest', or the event time of the first results that are wanted");

    private QueryStart() {}

    /** The time from which a query's results are worked out from the history: the beginning of time for all that is kept. */
    public static OptionalLong of(Plan query) {
        return QueryDeclarations.of(query).find(START.name()).stream()
                .mapToLong(
                        options -> options.text(START).equals(EARLIEST) ? EventTime.BEGINNING : options.integer(START))
                .findFirst();
    }

    /** A finished plan, with the options of its query checked and added. */
    public static Plan on(Plan query, Options options, QueryPlanningEnvironment environment) {
        options.check(List.of(START));
        if (!options.has(START)) {
            return query;
        }
        List<Scan> live =
                Scan.under(query).stream().filter(scan -> !scan.finite()).toList();
        if (live.isEmpty()) {
            throw new ScriptException(
                    options.placeOf(START),
                    "start is for queries on live streams, and this one reads all of its input anyway; use WHERE");
        }
        long time = timeIn(options, live.get(0).hasLogicalTime(), environment);
        HistoryScan.requireDataFolder("start", options.placeOf(START), environment);
        return QueryDeclarations.NONE
                .with(
                        START.name(),
                        Options.of(Map.of(START.name(), time == EventTime.BEGINNING ? EARLIEST : Long.toString(time))))
                .on(query);
    }

    private static long timeIn(Options options, boolean logicalTime, QueryPlanningEnvironment environment) {
        String text = options.text(START).strip();
        if (text.equalsIgnoreCase(EARLIEST)) {
            return EventTime.BEGINNING;
        }
        var context = new PluginBinderContext(environment);
        try {
            if (logicalTime) {
                return Long.parseLong(text);
            }
            var cast = new Expression.Call("cast", List.of(new Expression.Literal(text, Type.STRING)), Type.TIMESTAMP);
            if (context.evaluate(cast).value() instanceof Long time) {
                return time;
            }
        } catch (NumberFormatException | RunException unreadable) {
            // The error below says what is wanted.
        }
        throw options.wrong(
                START,
                logicalTime
                        ? "'earliest' or a tick, such as 1000"
                        : "'earliest' or a time, such as '2024-05-01 08:00'");
    }
}

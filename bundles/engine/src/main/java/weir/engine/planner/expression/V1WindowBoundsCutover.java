package weir.engine.planner.expression;

import weir.api.algebra.WindowCall;
import weir.api.plan.Parameters;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.time.EventTime;
import weir.api.window.TimeWindow;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Tells the steps of a query that was stored in format 1 for how long its windows keep the edges that they had there. */
public final class V1WindowBoundsCutover {
    private static final Parameter UNTIL = Parameter.optional(
            TimeWindow.FORMER_EDGES_UNTIL,
            Parameter.Kind.TEXT,
            "the last time at which a window starts on its former edges");

    private V1WindowBoundsCutover() {}

    /** {@link EventTime#BEGINNING} if no window has them. */
    public static long until(Options settings) {
        return settings.has(UNTIL) ? Long.parseLong(settings.text(UNTIL)) : EventTime.BEGINNING;
    }

    public static Options keptUntil(long time, Options settings) {
        return time == EventTime.BEGINNING
                ? settings
                : settings.with(new Options.Entry(UNTIL.name(), Place.NOWHERE, Long.toString(time), Place.NOWHERE));
    }

    static Parameters argumentsOf(WindowCall window, QueryPlanningEnvironment environment) {
        long until = until(environment.settings());
        return until == EventTime.BEGINNING
                ? window.arguments()
                : window.arguments().with(UNTIL.name(), until);
    }
}

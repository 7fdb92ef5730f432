package weir.engine.runtime.query;

import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/**
 * An earlier version of a query that finishes its open windows, since no history can rebuild them. It runs on its successor's thread, so that one
 * checkpoint holds both, and its results go where that one's do.
 */
public record FinishingQuery(RunningQuery query, QueryDefinition definition) {
    /** Steps are shared only under equal settings, and the two versions have seen different rows. */
    private static final String OWN_STEPS = "$finishing";

    /** Adds one to its successor, which has not begun. */
    public static FinishingQuery of(PlannedQuery earlier, QueryDefinition definition, RunningQuery successor, long id) {
        QueryPlanningEnvironment environment = earlier.environment();
        var own = new Options.Entry(OWN_STEPS, Place.NOWHERE, Long.toString(id), Place.NOWHERE);
        PlannedQuery planned = earlier.writingTo(null)
                .in(environment.with(environment.settings().with(own)));
        var finishing = new FinishingQuery(
                new RunningQuery(planned, successor.environment().resources(), id, successor), definition);
        successor.finishing().add(finishing);
        return finishing;
    }
}

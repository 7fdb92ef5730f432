package weir.engine.planner.view;

import java.util.Locale;
import java.util.function.Predicate;
import weir.api.algebra.Scan;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** Refuses the queries for which the rows of a materialized view at one moment would be a wrong answer. */
public final class ViewReaderCheck {
    private ViewReaderCheck() {}

    /**
     * @param bound the query's plan before any rewrite
     * @param isNew tells the views that the query's own script creates
     */
    public static void check(Plan bound, boolean revises, Place place, Predicate<String> isNew) {
        for (String view : ViewScan.namesIn(bound)) {
            if (revises || Scan.under(bound).stream().anyMatch(scan -> !scan.finite())) {
                throw new ScriptException(
                        place,
                        view + " is a materialized view, which a select reads once and cannot follow; for a live query"
                                + " or EMIT CHANGES, put the view's select in a plain CREATE VIEW, and read that");
            }
            if (isNew.test(view)) {
                throw new ScriptException(
                        place,
                        "this would read the materialized view " + view + " before it has begun; select from it once"
                                + " this script runs, in the shell, the console or the HTTP API");
            }
            refuseMarkers(bound, view);
        }
    }

    /** A table counts as complete, and a view's rows may not be. */
    private static void refuseMarkers(Plan bound, String view) {
        for (Plan step : bound.steps()) {
            for (Expression expression : step.parameters().expressions()) {
                for (Expression part : expression.parts()) {
                    if (part instanceof Expression.Marker marker
                            && ViewScan.namesIn(step).contains(view)) {
                        throw new ScriptException(
                                marker.place(),
                                marker.name().toUpperCase(Locale.ROOT) + " cannot be worked out from the materialized"
                                        + " view " + view + ", which keeps only its columns; select it in the view,"
                                        + " and read that column");
                    }
                }
            }
        }
    }
}

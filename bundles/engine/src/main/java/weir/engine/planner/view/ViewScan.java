package weir.engine.planner.view;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * The rows that a materialized view holds at one moment, as a table.
 *
 * @param conditions comparisons of a column with constants. It may leave out the rows that fail one, and a filter above it still tests them
 * @param limit how many rows are enough, if any will do
 */
public record ViewScan(
        String view,
        Schema columns,
        List<Expression> conditions,
        @Nullable Long limit) {
    public static final String KIND = "view_scan";

    public static ViewScan of(Plan step) {
        return new ViewScan(
                step.parameters().text("view"),
                step.schema(),
                step.parameters().list("conditions", Expression.class),
                step.parameters().find("limit", Long.class).orElse(null));
    }

    /** The names of the views that a plan reads. */
    public static List<String> namesIn(Plan plan) {
        return plan.steps().stream()
                .filter(step -> step.is(KIND))
                .map(step -> of(step).view)
                .distinct()
                .toList();
    }

    public Plan plan() {
        return Plan.making(
                KIND,
                Parameters.NONE
                        .with("view", view)
                        .with("conditions", conditions)
                        .with("limit", limit),
                List.of(),
                columns);
    }
}

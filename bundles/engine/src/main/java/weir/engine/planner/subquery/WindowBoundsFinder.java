package weir.engine.planner.subquery;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/** Finds the columns of a bound plan that hold its rows' stepped window. */
final class WindowBoundsFinder {
    private WindowBoundsFinder() {}

    /** Empty if there are none. */
    static Schema of(Plan plan) {
        return switch (plan.kind()) {
            case WindowStep.KIND -> plan.own();
            case Aggregate.KIND -> Aggregate.of(plan).bounds();
            case Project.KIND -> copies(Project.of(plan));
            case Join.KIND -> of(plan.inputs().get(Scan.readsOnlyTables(plan.input()) ? 1 : 0));
            case Union.KIND -> of(plan.input());
            default -> plan.carriedInputs() > 0 ? of(plan.input()) : Schema.EMPTY;
        };
    }

    private static Schema copies(Project project) {
        var copies = new ArrayList<Field>();
        for (Field bound : of(project.input()).fields()) {
            List<Assignment> found = project.columns().stream()
                    .filter(column -> column.expression().equals(Expression.Reference.to(bound)))
                    .toList();
            if (found.isEmpty()) {
                return Schema.EMPTY;
            }
            copies.add(found.get(found.size() - 1).field());
        }
        return new Schema(copies);
    }
}

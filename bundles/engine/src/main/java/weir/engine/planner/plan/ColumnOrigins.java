package weir.engine.planner.plan;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.algebra.Project;
import weir.api.algebra.RelationChanges;
import weir.api.engine.Query;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/** Follows a result's columns down a plan, for as long as they are passed on unchanged. */
public final class ColumnOrigins {
    private ColumnOrigins() {}

    public static List<Query.Origin> of(Plan result) {
        return IntStream.range(0, result.schema().size())
                .mapToObj(column -> of(result, column))
                .toList();
    }

    private static Query.Origin of(Plan step, int column) {
        String name = step.schema().names().get(column);
        if (step.is(Project.KIND)
                && Project.of(step).columns().get(column).expression() instanceof Expression.Reference kept) {
            return of(step.input(), step.input().schema().indexOf(kept.name()));
        }
        return step.inputs().stream()
                .limit(step.is(RelationChanges.KIND) ? 1 : step.carriedInputs())
                .filter(input -> input.schema().has(name))
                .findFirst()
                .map(input -> of(input, input.schema().indexOf(name)))
                .orElse(new Query.Origin(step.kind(), name));
    }
}

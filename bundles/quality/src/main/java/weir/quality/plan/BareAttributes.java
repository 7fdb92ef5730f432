package weir.quality.plan;

import java.util.List;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.Union;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/** Finds the result columns that are a bare QUALITY or QUALITY_REASON in a query's outermost select. */
final class BareAttributes {
    private BareAttributes() {}

    /** @param query with its markers still in it */
    static List<String> of(Plan query) {
        return query.schema().names().stream()
                .filter(column -> isBare(query, column, true))
                .toList();
    }

    /** @param wrapped whether a projection here only passes a select's columns on, as the last step and those under a union do */
    private static boolean isBare(Plan step, String column, boolean wrapped) {
        if (!step.schema().has(column)) {
            return false;
        }
        return switch (step.kind()) {
            case Project.KIND -> {
                Expression value = Project.of(step)
                        .inline(Expression.Reference.to(step.schema().field(column)));
                yield AttributeRequest.in(value).isPresent()
                        || (wrapped
                                && value instanceof Expression.Reference from
                                && isBare(step.input(), from.name(), false));
            }
            case Union.KIND -> step.inputs().stream().allMatch(input -> isBare(input, column, true));
            case RelationChanges.KIND, Filter.KIND, Rank.KIND -> isBare(step.input(), column, false);
            default -> false;
        };
    }
}

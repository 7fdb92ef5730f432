package weir.quality.plan;

import java.util.List;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.Union;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.PlanPropertyLookup;

/** Finds the result columns that are a bare QUALITY or QUALITY_REASON in a query's outermost select. */
final class QualityResultColumnFinder {
    private QualityResultColumnFinder() {}

    /** @param query with its markers still in it */
    static List<String> of(Plan query, PlanPropertyLookup lookup) {
        return query.schema().names().stream()
                .filter(column -> isBare(query, column, true, lookup))
                .toList();
    }

    /** @param wrapped whether a projection here only passes a select's columns on, as the last step and those under a union do */
    private static boolean isBare(Plan step, String column, boolean wrapped, PlanPropertyLookup lookup) {
        if (!step.schema().has(column)) {
            return false;
        }
        Lineage lineage = Lineage.of(step, lookup);
        if (lineage instanceof Project project) {
            Expression value = Assignment.find(project.columns(), column).orElseThrow();
            return QualityAttributeReference.in(value).isPresent()
                    || (wrapped
                            && value instanceof Expression.Reference from
                            && isBare(step.input(), from.name(), false, lookup));
        }
        if (lineage instanceof Union) {
            return step.inputs().stream().allMatch(input -> isBare(input, column, true, lookup));
        }
        return (lineage instanceof RelationChanges || lineage instanceof Filter || lineage instanceof Rank)
                && isBare(step.input(), column, false, lookup);
    }
}

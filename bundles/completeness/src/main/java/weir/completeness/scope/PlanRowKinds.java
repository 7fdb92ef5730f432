package weir.completeness.scope;

import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Lag;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.operator.Lineage;
import weir.api.plan.Plan;
import weir.api.syntax.JoinType;

/** What kind of rows a plan gives. */
public final class PlanRowKinds {
    private PlanRowKinds() {}

    /** Whether a plan is a relation that changes from instant to instant. */
    public static boolean stands(Plan plan) {
        return switch (plan.kind()) {
            case WindowStep.KIND -> WindowStep.of(plan).shape() == WindowStep.Shape.CONTINUOUS;
            case Aggregate.KIND -> Aggregate.of(plan).extent() == RowGrouping.INSTANT;
            case RelationChanges.KIND -> RelationChanges.of(plan).give() == RelationChanges.Give.SIGNED;
            case Join.KIND ->
                (Join.of(plan).extent() == RowGrouping.INSTANT && !Join.of(plan).waitsForMatches())
                        || plan.inputs().stream().anyMatch(PlanRowKinds::stands);
            case Union.KIND -> plan.inputs().stream().anyMatch(PlanRowKinds::stands);
            default -> !plan.inputs().isEmpty() && stands(plan.input());
        };
    }

    /** Whether a plan may have a row at a time when it truly has none. The NULL for an unreadable cell can get a row past a condition. */
    static boolean isComputed(Plan rows, PlanContext context) {
        boolean hasSpoiltRows = Scan.under(rows).stream().anyMatch(Scan::keepsSpoiltRows);
        return rows.steps().stream().anyMatch(step -> switch (step.kind()) {
            case Aggregate.KIND, Rank.KIND, RelationChanges.KIND, Lag.KIND -> true;
            case Filter.KIND -> hasSpoiltRows;
            case Join.KIND -> hasSpoiltRows || Join.of(step).type() != JoinType.INNER;
            case WindowStep.KIND -> WindowStep.of(step).shape() == WindowStep.Shape.STEPPED;
            default -> context.lineage(step) instanceof Lineage.History;
        });
    }
}

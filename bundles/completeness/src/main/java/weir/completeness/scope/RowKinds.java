package weir.completeness.scope;

import weir.api.algebra.Aggregate;
import weir.api.algebra.Changes;
import weir.api.algebra.Extent;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Lag;
import weir.api.algebra.Rank;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.algebra.Windowing;
import weir.api.bind.PlanContext;
import weir.api.operator.Lineage;
import weir.api.plan.Plan;
import weir.api.syntax.JoinType;

/** What kind of rows a plan gives. */
public final class RowKinds {
    private RowKinds() {}

    /** Whether a plan is a relation that changes from instant to instant. */
    public static boolean stands(Plan plan) {
        return switch (plan.kind()) {
            case Windowing.KIND -> Windowing.of(plan).shape() == Windowing.Shape.CONTINUOUS;
            case Aggregate.KIND -> Aggregate.of(plan).extent() == Extent.INSTANT;
            case Changes.KIND -> Changes.of(plan).give() == Changes.Give.SIGNED;
            case Join.KIND ->
                (Join.of(plan).extent() == Extent.INSTANT && !Join.of(plan).waitsForMatches())
                        || plan.inputs().stream().anyMatch(RowKinds::stands);
            case Union.KIND -> plan.inputs().stream().anyMatch(RowKinds::stands);
            default -> !plan.inputs().isEmpty() && stands(plan.input());
        };
    }

    /** Whether a plan may have a row at a time when it truly has none. The NULL for an unreadable cell can get a row past a condition. */
    static boolean isComputed(Plan rows, PlanContext context) {
        boolean hasSpoiltRows = Scan.under(rows).stream().anyMatch(Scan::keepsSpoiltRows);
        return rows.steps().stream().anyMatch(step -> switch (step.kind()) {
            case Aggregate.KIND, Rank.KIND, Changes.KIND, Lag.KIND -> true;
            case Filter.KIND -> hasSpoiltRows;
            case Join.KIND -> hasSpoiltRows || Join.of(step).type() != JoinType.INNER;
            case Windowing.KIND -> Windowing.of(step).shape() == Windowing.Shape.STEPPED;
            default -> context.lineage(step) instanceof Lineage.History;
        });
    }
}

package weir.engine.planner.relation;

import java.util.List;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.bind.PlanContext;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * The rows that enter a continuous relation, as a stream for steps that know nothing of retractions. What those make of a row
 * leaves when the row does.
 */
public final class RelationInsertionsBinder {
    private final BoundRelation relation;
    private final Plan changes;
    private final Plan inserted;

    public RelationInsertionsBinder(BoundRelation relation) {
        this.relation = relation;
        changes = new RelationChanges(
                        relation.plan(),
                        RowGrouping.INSTANT,
                        RelationChanges.Give.SIGNED,
                        relation.visible(),
                        null,
                        List.of(),
                        List.of(),
                        List.of())
                .plan();
        inserted = Plan.carrying("insertions", Parameters.NONE, List.of(changes), Schema.EMPTY);
    }

    public BoundRelation stream() {
        return new BoundRelation(inserted, relation.scope(), new RelationTemporalForm.StreamForm(0));
    }

    public boolean areReadBy(Plan plan) {
        return plan.steps().contains(inserted);
    }

    /**
     * Whether each row of a plan is one of these, at its own time and with all its columns. A step that drops rows must treat equal ones
     * alike, since nothing tells which of them a retraction is for.
     */
    public boolean arePassedOnBy(Plan plan, PlanContext context) {
        Lineage lineage = Lineage.of(plan, context);
        return plan.equals(inserted)
                || (plan.carriedInputs() == 1
                        && lineage.isPerRow()
                        && (lineage.keepsEachRow() || lineage.history().isEmpty())
                        && arePassedOnBy(plan.input(), context));
    }

    /** The relation of a stream that has some of these rows, perhaps with more columns. */
    public BoundRelation withRetractions(BoundRelation made) {
        Plan plan = Plan.carrying("retractions", Parameters.NONE, List.of(made.plan(), changes), Schema.EMPTY);
        return new BoundRelation(plan, made.scope(), relation.form());
    }
}

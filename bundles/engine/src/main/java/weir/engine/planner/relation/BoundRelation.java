package weir.engine.planner.relation;

import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.data.Schema;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** A plan, the names that a user has for its columns, and how its rows stand in time. */
public record BoundRelation(Plan plan, VisibleColumns scope, RelationTemporalForm form) {
    /** The result of a plug-in's step, of which only its inputs are known. */
    public static BoundRelation of(Plan plan) {
        boolean table = Scan.readsOnlyTables(plan);
        return new BoundRelation(
                plan,
                VisibleColumns.of(plan.schema()),
                table ? new RelationTemporalForm.TableForm() : new RelationTemporalForm.StreamForm(0));
    }

    public BoundRelation with(Plan other) {
        return new BoundRelation(other, scope, form);
    }

    public BoundRelation with(VisibleColumns other) {
        return new BoundRelation(plan, other, form);
    }

    public BoundRelation with(RelationTemporalForm other) {
        return new BoundRelation(plan, scope, other);
    }

    public boolean isTable() {
        return form instanceof RelationTemporalForm.TableForm;
    }

    public boolean isFinite() {
        return Scan.under(plan).stream().allMatch(Scan::finite);
    }

    public boolean hasLogicalTime() {
        return Scan.under(plan).stream().anyMatch(Scan::hasLogicalTime);
    }

    /** The fields that hold each row's window; none unless it is stepped. */
    public Schema bounds() {
        return form instanceof RelationTemporalForm.SteppedForm stepped ? stepped.bounds() : Schema.EMPTY;
    }

    /** The fields that the user has names for, each once. */
    public Schema visible() {
        return new Schema(scope.entries().stream()
                .map(VisibleColumns.VisibleColumn::field)
                .distinct()
                .toList());
    }

    /** A binder for a clause in which each row stands alone. */
    public TermBinder binder(QueryPlanningEnvironment environment, String clause) {
        return new TermBinder(environment, plan, scope, TermBinder.MultiRowTermBinder.refusedIn(clause));
    }

    /**
     * The rows that a step like a sort takes together.
     *
     * @param what names the step, for the error on a live stream with no window
     */
    public RowGrouping extent(String what, Place place) {
        if (form instanceof RelationTemporalForm.SteppedForm stepped) {
            return stepped.extent();
        }
        if (form instanceof RelationTemporalForm.ContinuousForm) {
            return RowGrouping.INSTANT;
        }
        if (!isFinite()) {
            throw new ScriptException(
                    place,
                    what
                            + " over a live stream would never give a result; add a window, such as [TUMBLE 1 MINUTE], or end the select with EMIT CHANGES");
        }
        return RowGrouping.WHOLE;
    }

    /** Refuses to put rows on logical time together with rows on a clock's. */
    public void requireSameClock(BoundRelation other, Place place) {
        if (!isTable() && !other.isTable() && hasLogicalTime() != other.hasLogicalTime()) {
            throw new ScriptException(
                    place,
                    "one side has logical time and the other has timestamps, so their rows have no common order; give both the same kind of ORDER BY column");
        }
    }
}

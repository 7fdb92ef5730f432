package weir.engine.planner.view;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import weir.api.algebra.Scan;
import weir.api.algebra.WindowStep;
import weir.api.data.Schema;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.engine.planner.history.QueryStart;
import weir.engine.planner.interval.DurationUnitCheck;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationStreamConversions;
import weir.engine.planner.relation.RelationTemporalForm;
import weir.engine.planner.revision.RevisionPlanner;
import weir.engine.planner.select.RelationNameScope;
import weir.engine.planner.select.SelectBinder;

/** Binds the name of a materialized view: on live streams to the rows that its query keeps, and on finite ones to its select's net result. */
public final class MaterializedViewBinder {
    /** The step that takes rows with an op, and gives those that stand at the end. */
    public static final String NET = "net";

    private final SelectBinder selects;

    public MaterializedViewBinder(QueryPlanningEnvironment environment, RelationNameScope names) {
        selects = new SelectBinder(environment, names);
    }

    /** The query that keeps a view up to date. It has the view's name. */
    public static Statement.CreateQuery queryOf(Statement.CreateMaterializedView view) {
        Select select = withoutEmit(view.select());
        return new Statement.CreateQuery(
                view.name(),
                view.replace(),
                new Options(
                        view.options().find(QueryStart.START.name()).stream().toList(),
                        view.options().place()),
                null,
                new Select.Emitted(select, Select.Emit.CHANGES, select.place()));
    }

    /** The error for what may be done to a query, but would take a view's rows with it. */
    public static ScriptException isNoPlainQuery(Name view) {
        return new ScriptException(
                view.place(),
                view.text()
                        + " is a materialized view; change it with CREATE OR REPLACE MATERIALIZED VIEW, or delete it"
                        + " and its rows with DROP VIEW");
    }

    /** @param options the view's, with their variables filled in */
    public BoundRelation bind(Statement.CreateMaterializedView view, Options options) {
        options.check(List.of(ViewLayout.KEEP, QueryStart.START));
        Plan changes = selects.query(queryOf(view).select());
        List<Scan> scans = Scan.under(changes);
        if (options.has(ViewLayout.KEEP)) {
            DurationUnitCheck.requireSameClock(
                    options.duration(ViewLayout.KEEP),
                    scans.stream().anyMatch(Scan::hasLogicalTime),
                    options.placeOf(ViewLayout.KEEP));
        }
        if (scans.stream().allMatch(Scan::finite)) {
            return net(finite(view));
        }
        Schema columns = ViewLayout.withoutOp(changes.schema());
        requireDistinctNames(columns, view.name());
        return rowsOf(view.name().text(), columns);
    }

    /** Empty unless the query keeps a view. */
    public static Optional<BoundRelation> rowsKeptBy(PlannedQuery query) {
        return ViewLayout.of(query.plan()).map(layout -> rowsOf(query.name(), layout.columns()));
    }

    private static BoundRelation rowsOf(String view, Schema columns) {
        return BoundRelation.of(new ViewScan(view, columns, List.of(), null).plan());
    }

    /** A select that can take its inputs whole does, since nobody sees its changes. */
    private BoundRelation finite(Statement.CreateMaterializedView view) {
        try {
            return selects.nested(withoutEmit(view.select()));
        } catch (ScriptException hasResultOnlyAsChanges) {
            return selects.nested(queryOf(view).select());
        }
    }

    private BoundRelation net(BoundRelation selected) {
        if (selected.form() instanceof RelationTemporalForm.ContinuousForm) {
            Plan changes = RelationStreamConversions.withOp(selected).plan();
            return new BoundRelation(
                    Plan.making(NET, Parameters.NONE, List.of(withLateRows(changes)), selected.visible()),
                    selected.scope().outOfOrder(Schema.EMPTY),
                    new RelationTemporalForm.StreamForm(0));
        }
        BoundRelation late = selected.with(withLateRows(selected.plan()));
        return selected.form() instanceof RelationTemporalForm.SteppedForm stepped
                ? late.with(new RelationTemporalForm.SteppedForm(
                        stepped.windows().stream()
                                .map(window -> WindowStep.of(withLateRows(window.plan())))
                                .toList(),
                        stepped.bounds(),
                        stepped.revised(),
                        stepped.yielded()))
                : late;
    }

    private static Plan withLateRows(Plan plan) {
        return RevisionPlanner.mapStreams(plan, Scan::withLateRows);
    }

    private static Select withoutEmit(Select select) {
        if (select instanceof Select.With with) {
            return new Select.With(with.name(), with.definition(), withoutEmit(with.body()), with.place());
        }
        if (select instanceof Select.Emitted emitted && emitted.emit() != Select.Emit.CHANGES) {
            throw new ScriptException(
                    emitted.place(),
                    "a materialized view always holds its latest result; leave EMIT out, and select COMPLETENESS() to"
                            + " tell which rows are complete");
        }
        return select instanceof Select.Emitted emitted ? emitted.input() : select;
    }

    private static void requireDistinctNames(Schema columns, Name view) {
        var seen = new HashSet<String>();
        for (String name : columns.names()) {
            if (!seen.add(name)) {
                throw new ScriptException(
                        view.place(),
                        view.text() + " has several columns called '" + name + "'; tell them apart with AS");
            }
        }
    }
}

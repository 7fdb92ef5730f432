package weir.engine.planner.relation;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Select;
import weir.engine.planner.expression.VisibleColumns;

/** Turns windows' relations into streams, and back. */
public final class RelationStreamConversions {
    private RelationStreamConversions() {}

    /** A select's result, as ISTREAM, DSTREAM or RSTREAM says, or else as its window does by default. */
    public static BoundRelation apply(BoundRelation selected, Select.Yield yield, Place place) {
        if (selected.form() instanceof RelationTemporalForm.ContinuousForm continuous) {
            RelationChanges.Give give = yield == Select.Yield.DEFAULT
                    ? RelationChanges.Give.ISTREAM
                    : RelationChanges.Give.valueOf(yield.name());
            List<Plan> ticks = give == RelationChanges.Give.RSTREAM
                    ? concat(continuous.arrivals(), continuous.windows())
                    : List.of();
            var changes = new RelationChanges(
                    selected.plan(),
                    RowGrouping.INSTANT,
                    give,
                    selected.visible(),
                    null,
                    List.of(),
                    ticks,
                    horizon(continuous.arrivals()));
            return flowing(selected, changes.plan());
        }
        if (selected.form() instanceof RelationTemporalForm.SteppedForm stepped
                && yield != Select.Yield.ISTREAM
                && yield != Select.Yield.DSTREAM) {
            return selected.with(
                    new RelationTemporalForm.SteppedForm(stepped.windows(), stepped.bounds(), stepped.revised(), true));
        }
        if (selected.form() instanceof RelationTemporalForm.SteppedForm stepped) {
            if (stepped.revised()) {
                throw new ScriptException(
                        place, yield + " cannot be used with EMIT WHEN COMPLETE; leave one of them out");
            }
            return flowing(
                    selected,
                    stepChanges(selected, stepped, RelationChanges.Give.valueOf(yield.name()), selected.visible()));
        }
        if (yield == Select.Yield.DSTREAM) {
            throw new ScriptException(
                    place,
                    "DSTREAM gives the rows that leave a window, and there is none here; add one, such as [RANGE 1 MINUTE]");
        }
        return selected;
    }

    /** The rows as a stream or a table, with no window left that groups them. */
    public static BoundRelation asStream(BoundRelation relation) {
        BoundRelation yielded = apply(relation, Select.Yield.DEFAULT, Place.NOWHERE);
        return yielded.form() instanceof RelationTemporalForm.SteppedForm
                ? yielded.with(new RelationTemporalForm.StreamForm(0))
                : yielded;
    }

    /** A stream as all its rows so far, and a stepped window as its latest step. A table stays as it is. */
    public static BoundRelation asContinuous(BoundRelation relation) {
        if (relation.form() instanceof RelationTemporalForm.SteppedForm stepped && !stepped.yielded()) {
            Plan held = stepChanges(relation, stepped, RelationChanges.Give.SIGNED, relation.visible());
            return new BoundRelation(
                    held,
                    relation.scope(),
                    new RelationTemporalForm.ContinuousForm(List.of(relation.plan()), List.of(held)));
        }
        return relation.isTable() || relation.form() instanceof RelationTemporalForm.ContinuousForm
                ? relation
                : relation.with(new RelationTemporalForm.ContinuousForm(List.of(relation.plan()), List.of()));
    }

    /** A stream with no window as all its rows so far. Any other relation stays as it is. */
    public static BoundRelation asRowsSoFar(BoundRelation relation) {
        return relation.form() instanceof RelationTemporalForm.StreamForm ? asContinuous(relation) : relation;
    }

    /** The result of EMIT CHANGES: its first column says whether a row is inserted or retracted. */
    public static BoundRelation withOp(BoundRelation selected) {
        RowGrouping extent = RowGrouping.WHOLE;
        List<Plan> horizon = List.of();
        if (selected.form() instanceof RelationTemporalForm.ContinuousForm continuous) {
            extent = RowGrouping.INSTANT;
            horizon = horizon(continuous.arrivals());
        } else if (selected.form() instanceof RelationTemporalForm.SteppedForm stepped && stepped.revised()) {
            extent = RowGrouping.REVISED;
        }
        Plan plan = new RelationChanges(
                        selected.plan(),
                        extent,
                        RelationChanges.Give.OP,
                        selected.visible(),
                        null,
                        List.of(),
                        List.of(),
                        horizon)
                .plan();
        var op = new VisibleColumns.VisibleColumn(
                null, "op", plan.schema().fields().get(0), VisibleColumns.Visibility.LISTED, false);
        return new BoundRelation(
                plan, new VisibleColumns(List.of(op)).plus(selected.scope()), new RelationTemporalForm.StreamForm(0));
    }

    /** The result of EMIT WHEN COMPLETE, which is for the completeness bundle to work out. */
    public static BoundRelation whenComplete(BoundRelation selected, Place place) {
        var marker = new Expression.Marker(Filter.WHEN_COMPLETE, List.of(), Type.BOOLEAN, place);
        return flowing(selected, new Filter(selected.plan(), marker).plan());
    }

    /** A row with no columns for each row of the plans. */
    public static Plan instants(List<Plan> plans) {
        List<Plan> bare =
                plans.stream().map(plan -> new Project(plan, List.of()).plan()).toList();
        return bare.size() == 1 ? bare.get(0) : new Union(bare, Schema.EMPTY).plan();
    }

    private static Plan stepChanges(
            BoundRelation relation,
            RelationTemporalForm.SteppedForm stepped,
            RelationChanges.Give give,
            Schema columns) {
        WindowStep window = stepped.window();
        List<String> bounds = stepped.bounds().names();
        if (window.shape() == WindowStep.Shape.TIMED) {
            List<Plan> horizon =
                    horizon(stepped.windows().stream().map(WindowStep::input).toList());
            return new RelationChanges(
                            relation.plan(),
                            RowGrouping.STEP,
                            give,
                            columns,
                            window.window(),
                            bounds,
                            List.of(),
                            horizon)
                    .plan();
        }
        List<Assignment> renamed = IntStream.range(0, bounds.size())
                .mapToObj(index -> new Assignment(
                        bounds.get(index),
                        Expression.Reference.to(window.bounds().fields().get(index))))
                .toList();
        Plan steps = new Project(window.plan(), renamed).plan();
        return new RelationChanges(
                        relation.plan(), RowGrouping.STEP, give, columns, null, bounds, List.of(steps), List.of())
                .plan();
    }

    /** The streams and the scans under them: a row that a filter has dropped still shows that time went on. */
    private static List<Plan> horizon(List<Plan> streams) {
        return concat(
                streams,
                streams.stream()
                        .flatMap(plan -> Scan.under(plan).stream())
                        .filter(scan -> !scan.table())
                        .map(Scan::plan)
                        .toList());
    }

    private static List<Plan> concat(List<Plan> first, List<Plan> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    /** A row is given at the time of its change, which none of its columns follows. */
    private static BoundRelation flowing(BoundRelation selected, Plan changes) {
        VisibleColumns scope = selected.scope()
                .map(entry -> new VisibleColumns.VisibleColumn(
                        entry.qualifier(), entry.name(), entry.field(), entry.visibility(), false));
        return new BoundRelation(changes, scope, new RelationTemporalForm.StreamForm(0));
    }
}

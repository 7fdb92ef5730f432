package weir.engine.relation;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.algebra.Changes;
import weir.api.algebra.Extent;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.algebra.Windowing;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Select;
import weir.engine.expression.Scope;

/** Turns windows' relations into streams, and back. */
public final class Yields {
    private Yields() {}

    /** A select's result, as ISTREAM, DSTREAM or RSTREAM says, or else as its window does by default. */
    public static Relation apply(Relation selected, Select.Yield yield, Place place) {
        if (selected.form() instanceof Form.Continuous continuous) {
            Changes.Give give =
                    yield == Select.Yield.DEFAULT ? Changes.Give.ISTREAM : Changes.Give.valueOf(yield.name());
            List<Plan> ticks =
                    give == Changes.Give.RSTREAM ? concat(continuous.arrivals(), continuous.windows()) : List.of();
            var changes = new Changes(
                    selected.plan(),
                    Extent.INSTANT,
                    give,
                    selected.visible(),
                    null,
                    List.of(),
                    ticks,
                    horizon(continuous.arrivals()));
            return flowing(selected, changes.plan());
        }
        if (selected.form() instanceof Form.Stepped stepped
                && yield != Select.Yield.ISTREAM
                && yield != Select.Yield.DSTREAM) {
            return selected.with(new Form.Stepped(stepped.windows(), stepped.bounds(), stepped.revised(), true));
        }
        if (selected.form() instanceof Form.Stepped stepped) {
            if (stepped.revised()) {
                throw new ScriptException(
                        place, yield + " cannot be used with EMIT CHANGES or WHEN COMPLETE; leave one of them out");
            }
            return flowing(
                    selected, stepChanges(selected, stepped, Changes.Give.valueOf(yield.name()), selected.visible()));
        }
        if (yield == Select.Yield.DSTREAM) {
            throw new ScriptException(
                    place,
                    "DSTREAM gives the rows that leave a window, and there is none here; add one, such as [RANGE 1 MINUTE]");
        }
        return selected;
    }

    /** The rows as a stream or a table, with no window left that groups them. */
    public static Relation asStream(Relation relation) {
        Relation yielded = apply(relation, Select.Yield.DEFAULT, Place.NOWHERE);
        return yielded.form() instanceof Form.Stepped ? yielded.with(new Form.Flowing(0)) : yielded;
    }

    /** A stream as all its rows so far, and a stepped window as its latest step. A table stays as it is. */
    public static Relation asContinuous(Relation relation) {
        if (relation.form() instanceof Form.Stepped stepped && !stepped.yielded()) {
            Plan held = stepChanges(relation, stepped, Changes.Give.SIGNED, relation.visible());
            return new Relation(held, relation.scope(), new Form.Continuous(List.of(relation.plan()), List.of(held)));
        }
        return relation.isTable() || relation.form() instanceof Form.Continuous
                ? relation
                : relation.with(new Form.Continuous(List.of(relation.plan()), List.of()));
    }

    /** The result of EMIT CHANGES: its first column says whether a row is inserted or retracted. */
    public static Relation withOp(Relation selected) {
        Plan plan = new Changes(
                        selected.plan(),
                        Extent.REVISED,
                        Changes.Give.OP,
                        selected.visible(),
                        null,
                        List.of(),
                        List.of(),
                        List.of())
                .plan();
        var op = new Scope.Entry(null, "op", plan.schema().fields().get(0), Scope.Visibility.LISTED, false);
        return new Relation(plan, new Scope(List.of(op)).plus(selected.scope()), new Form.Flowing(0));
    }

    /** The result of EMIT WHEN COMPLETE, which is for the completeness bundle to work out. */
    public static Relation whenComplete(Relation selected, Place place) {
        var marker = new Expression.Marker(Filter.WHEN_COMPLETE, List.of(), Type.BOOLEAN, place);
        return flowing(selected, new Filter(selected.plan(), marker).plan());
    }

    /** A row with no columns for each row of the plans. */
    public static Plan instants(List<Plan> plans) {
        List<Plan> bare =
                plans.stream().map(plan -> new Project(plan, List.of()).plan()).toList();
        return bare.size() == 1 ? bare.get(0) : new Union(bare, Schema.EMPTY).plan();
    }

    private static Plan stepChanges(Relation relation, Form.Stepped stepped, Changes.Give give, Schema columns) {
        Windowing window = stepped.window();
        List<String> bounds = stepped.bounds().names();
        if (window.shape() == Windowing.Shape.TIMED) {
            List<Plan> horizon =
                    horizon(stepped.windows().stream().map(Windowing::input).toList());
            return new Changes(relation.plan(), Extent.STEP, give, columns, window.window(), bounds, List.of(), horizon)
                    .plan();
        }
        List<Assignment> renamed = IntStream.range(0, bounds.size())
                .mapToObj(index -> new Assignment(
                        bounds.get(index),
                        Expression.Reference.to(window.bounds().fields().get(index))))
                .toList();
        Plan steps = new Project(window.plan(), renamed).plan();
        return new Changes(relation.plan(), Extent.STEP, give, columns, null, bounds, List.of(steps), List.of()).plan();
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
    private static Relation flowing(Relation selected, Plan changes) {
        Scope scope = selected.scope()
                .map(entry ->
                        new Scope.Entry(entry.qualifier(), entry.name(), entry.field(), entry.visibility(), false));
        return new Relation(changes, scope, new Form.Flowing(0));
    }
}

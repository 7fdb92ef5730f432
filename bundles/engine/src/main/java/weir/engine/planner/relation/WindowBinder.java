package weir.engine.planner.relation;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.TimeSort;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.bind.Arguments;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Invocation;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.api.window.RowWindow;
import weir.api.window.TimeWindow;
import weir.api.window.WindowKind;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Puts a window over a stream. */
public final class WindowBinder {
    private static final long LONGER_THAN_ANY_WINDOW = 1L << 45;

    private static final String START = "window_start";
    private static final String END = "window_end";

    private final QueryPlanningEnvironment environment;
    private final WindowOrOperatorArgumentBinder arguments;

    public WindowBinder(QueryPlanningEnvironment environment, WindowOrOperatorArgumentBinder arguments) {
        this.environment = environment;
        this.arguments = arguments;
    }

    /** @param emit what the select ends in */
    public BoundRelation bind(BoundRelation relation, List<Term> partitionBy, Invocation invocation, Select.Emit emit) {
        boolean revised = emit != Select.Emit.FINAL;
        Name name = invocation.name();
        BoundRelation input = RelationStreamConversions.asStream(relation);
        if (!(input.form() instanceof RelationTemporalForm.StreamForm form)) {
            throw new ScriptException(
                    name.place(),
                    "a table has no time, so it takes no window; leave it out, or use CREATE STREAM with ORDER BY");
        }
        WindowKind named = environment.plugins().named(ExtensionPoint.WINDOW, name);
        Arguments given = arguments.bind(invocation, named.describe().parameters(), input);
        WindowCall call = TimeZoneOverride.onWindow(named.bind(given, environment), environment);
        WindowOrOperatorArgumentBinder.requireSameClock(call.arguments(), given);
        List<Expression> keys = input.binder(environment, "PARTITION BY").bind(partitionBy);
        WindowStep.Shape shape = shapeOf(call, name);
        if (revised && shape != WindowStep.Shape.TIMED) {
            throw needsTimedWindow(name.place());
        }
        Plan rows = shape == WindowStep.Shape.TIMED ? input.plan() : new TimeSort(input.plan()).plan();
        if (shape == WindowStep.Shape.CONTINUOUS) {
            Plan plan = new WindowStep(rows, call, shape, keys, Schema.EMPTY, null).plan();
            return new BoundRelation(
                    plan, input.scope(), new RelationTemporalForm.ContinuousForm(List.of(input.plan()), List.of(plan)));
        }
        List<Expression> partitions = shape == WindowStep.Shape.TIMED ? List.of() : keys;
        Schema bounds = bounds(input, shape, partitions);
        var window = new WindowStep(
                rows,
                call,
                shape,
                partitions,
                bounds,
                revised ? Long.valueOf(emit == Select.Emit.CHANGES ? form.slack() : LONGER_THAN_ANY_WINDOW) : null);
        return new BoundRelation(
                window.plan(),
                offeringBounds(keepsOrder(call) ? input.scope() : input.scope().outOfOrder(Schema.EMPTY), bounds),
                new RelationTemporalForm.SteppedForm(List.of(window), bounds, revised, false));
    }

    public static ScriptException needsTimedWindow(Place place) {
        return new ScriptException(
                place,
                "EMIT WHEN COMPLETE needs the select's own windows to be stepped by time, and alike, such as [TUMBLE 1 MINUTE]");
    }

    private WindowStep.Shape shapeOf(WindowCall call, Name name) {
        WindowKind kind = environment.plugins().named(ExtensionPoint.WINDOW, new Name(call.name(), name.place()));
        if (kind instanceof RowWindow byRows) {
            return byRows.isStepped(call.arguments()) ? WindowStep.Shape.STEPPED : WindowStep.Shape.CONTINUOUS;
        }
        if (kind instanceof TimeWindow) {
            return WindowStep.Shape.TIMED;
        }
        throw new ScriptException(
                name.place(),
                "the window " + call.name()
                        + " is neither a TimeWindow nor a RowWindow; its bundle must implement one");
    }

    private static Schema bounds(BoundRelation input, WindowStep.Shape shape, List<Expression> partitionBy) {
        Type time = input.hasLogicalTime() ? Type.BIGINT : Type.TIMESTAMP;
        var wanted = new ArrayList<Field>(List.of(new Field(START, time), new Field(END, time)));
        if (shape == WindowStep.Shape.STEPPED) {
            wanted.add(new Field("window_number", Type.BIGINT));
            partitionBy.forEach(key -> wanted.add(new Field("window_partition", key.type())));
        }
        Schema bounds = Schema.EMPTY;
        for (Field field : wanted) {
            bounds = bounds.plus(
                    Schema.of(new Field(input.plan().schema().plus(bounds).unusedName(field.name()), field.type())));
        }
        return bounds;
    }

    /** Whether a stepped window gives each row once, in order of time. */
    public static boolean keepsOrder(WindowCall window) {
        return window.name().equals("tumble");
    }

    /** This window's bounds hide those that an inner window's result has under the same names. */
    private static VisibleColumns offeringBounds(VisibleColumns scope, Schema bounds) {
        String qualifier =
                scope.entries().isEmpty() ? null : scope.entries().get(0).qualifier();
        VisibleColumns offered = new VisibleColumns(List.of(
                new VisibleColumns.VisibleColumn(
                        qualifier, START, bounds.fields().get(0), VisibleColumns.Visibility.UNLISTED, true),
                new VisibleColumns.VisibleColumn(
                        qualifier, END, bounds.fields().get(1), VisibleColumns.Visibility.UNLISTED, true)));
        return scope.map(entry ->
                        entry.name().equalsIgnoreCase(START) || entry.name().equalsIgnoreCase(END)
                                ? new VisibleColumns.VisibleColumn(
                                        entry.qualifier(),
                                        "inner_" + entry.name(),
                                        entry.field(),
                                        entry.visibility(),
                                        entry.followsTime())
                                : entry)
                .plus(offered);
    }
}

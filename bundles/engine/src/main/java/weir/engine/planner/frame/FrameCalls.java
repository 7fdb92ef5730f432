package weir.engine.planner.frame;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Frame;
import weir.api.algebra.FrameBounds.Bound;
import weir.api.algebra.Rank;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.relation.BoundRelation;

/** The frames that one select reads. Each function is an expression over aggregates of frames and values in them, which steps will add as columns. */
public final class FrameCalls {
    private static final int FURTHEST_ROW = 1_000_000;

    private final PluginBinderContext context;
    private final UnaryOperator<String> freshName;
    private final List<FrameColumn> columns = new ArrayList<>();

    /** @param function the call that first asked for it */
    record FrameColumn(Name function, FrameWindow window, AggregateCall call) {}

    /** The arguments of LAG or LEAD. The distance is positive for later rows. */
    public record Offset(Expression value, long distance, Expression otherwise, boolean ignoresNulls) {}

    public FrameCalls(PluginBinderContext context, UnaryOperator<String> freshName) {
        this.context = context;
        this.freshName = freshName;
    }

    /** The window with the frame of its clause. */
    public FrameWindow framed(Term.Over over, FrameWindow window, TermBinder terms) {
        return new FrameBoundsBinder(context, terms).bind(over, window);
    }

    /** @param named makes the call under a column's name */
    public Expression aggregate(Name function, FrameWindow window, Function<String, AggregateCall> named) {
        FrameColumn column = columns.stream()
                .filter(known -> known.window.equals(window) && known.call.equals(named.apply(known.call.name())))
                .findFirst()
                .orElseGet(() -> {
                    columns.add(new FrameColumn(
                            function,
                            window,
                            named.apply(freshName.apply(named.apply("").function() + "_over"))));
                    return columns.get(columns.size() - 1);
                });
        return Expression.Reference.to(column.call.field());
    }

    /** FIRST_VALUE, LAST_VALUE or NTH_VALUE. */
    public Expression value(Term.Call call, boolean ignoresNulls, FrameWindow window, TermBinder terms) {
        Name function = call.function();
        boolean isNth = function.is(Frame.NTH_VALUE);
        if (call.arguments().size() != (isNth ? 2 : 1)) {
            throw new ScriptException(
                    call.place(),
                    function.text() + (isNth ? " takes a value and the number of a row" : " takes one value"));
        }
        Expression value = terms.bind(call.arguments().get(0));
        Expression filter = ignoresNulls ? isKnown(function, value) : null;
        if (function.is(Frame.LAST_VALUE)) {
            return aggregate(
                    function,
                    window,
                    name -> new AggregateCall(name, Frame.LAST_VALUE, List.of(value), false, filter, value.type()));
        }
        return nth(function, window, value, isNth ? constant(call, 1, 1, terms) : 1, filter);
    }

    /** Binds the arguments of LAG or LEAD. */
    public Offset offset(Term.Call call, boolean ignoresNulls, TermBinder terms) {
        String name = call.function().text();
        List<Expression> given = terms.bind(call.arguments());
        if (given.isEmpty() || given.size() > 3) {
            throw new ScriptException(
                    call.place(), name + " takes a value, then perhaps how many rows away, then perhaps a default");
        }
        long distance = given.size() > 1 ? constant(call, 1, -FURTHEST_ROW, terms) : 1;
        Expression otherwise = given.size() > 2 ? given.get(2) : TermBinder.literal(null);
        Type type = OverloadResolver.commonType(List.of(given.get(0), otherwise))
                .orElseThrow(() -> new ScriptException(
                        call.place(),
                        "the default of " + name + " must be a " + given.get(0).type() + ", as its value is"));
        return new Offset(
                terms.overloads().cast(given.get(0), type, call.place()),
                call.function().is("lag") ? -distance : distance,
                terms.overloads().cast(otherwise, type, call.place()),
                ignoresNulls);
    }

    /** The result of LAG or LEAD. */
    public Expression valueAt(Name function, Offset offset, FrameWindow window) {
        long distance = offset.distance;
        if (distance == 0) {
            return offset.value;
        }
        Expression counted = offset.ignoresNulls ? isKnown(function, offset.value) : null;
        FrameWindow rows = distance < 0
                ? window.with(
                        FrameBoundsBinder.counting(Bound.rows(distance), Bound.rows(distance), counted),
                        FrameWindow.Use.ROWS)
                : window.with(
                        FrameBoundsBinder.counting(Bound.rows(1), Bound.rows(distance), counted),
                        FrameWindow.Use.FIRST_ROWS);
        long place = Math.max(1, distance);
        Expression found = nth(function, rows, offset.value, place, null);
        if (offset.otherwise instanceof Expression.Literal literal && literal.value() == null) {
            return found;
        }
        Expression isAbsent = call(function, "<", count(function, rows), TermBinder.literal(place));
        return new Expression.Call("if", List.of(isAbsent, offset.otherwise, found), found.type());
    }

    /** NTILE, PERCENT_RANK or CUME_DIST. */
    public Expression distribution(Term.Call call, FrameWindow window, TermBinder terms) {
        Name function = call.function();
        if (call.arguments().size() != (function.is("ntile") ? 1 : 0)) {
            throw new ScriptException(
                    call.place(),
                    function.text() + (function.is("ntile") ? " takes the number of tiles" : " takes no arguments"));
        }
        Expression size = countUpTo(
                function, Bound.UNBOUNDED, new FrameWindow(window.partitionBy(), List.of()), FrameWindow.Use.PLACES);
        Expression one = TermBinder.literal(1L);
        if (function.is("cume_dist")) {
            return call(function, "/", countUpTo(function, Bound.groups(0), window, FrameWindow.Use.PLACES), size);
        }
        if (function.is("percent_rank")) {
            Expression others = call(function, "greatest", call(function, "-", size, one), one);
            return call(function, "/", countUpTo(function, Bound.groups(-1), window, FrameWindow.Use.PLACES), others);
        }
        // The first tiles take one row more. Rows in those are nearer to the start than the small size says, and the
        // others than the large one does.
        Expression tiles = TermBinder.literal(constant(call, 0, 1, terms));
        Expression earlier = countUpTo(function, Bound.rows(-1), window, FrameWindow.Use.PLACES);
        Expression small = call(function, "div", size, tiles);
        Expression amongLarge = call(function, "div", earlier, call(function, "+", small, one));
        Expression amongSmall = call(
                function,
                "div",
                call(function, "-", earlier, call(function, "%", size, tiles)),
                call(function, "greatest", small, one));
        return call(function, "+", call(function, "greatest", amongLarge, amongSmall), one);
    }

    /** ROW_NUMBER or RANK, along a stream. */
    public Expression number(Name function, Rank.Numbering numbering, FrameWindow window) {
        Bound last = numbering == Rank.Numbering.ROW_NUMBER ? Bound.rows(-1) : Bound.groups(-1);
        return call(function, "+", countUpTo(function, last, window, FrameWindow.Use.ROWS), TermBinder.literal(1L));
    }

    /** Whether a window's order is that in which the rows of a stream come. */
    public boolean followsTime(FrameWindow window, BoundRelation rows) {
        return TimeOrderKey.of(window, rows, context).isPresent();
    }

    /**
     * Adds the columns of all the calls so far.
     *
     * @param lift makes an expression over the select's rows into one over this input
     */
    public BoundRelation apply(
            BoundRelation input, UnaryOperator<Expression> lift, UnaryOperator<BoundRelation> soFar) {
        return new FrameStepPlanner(context, soFar)
                .plan(
                        input,
                        columns.stream()
                                .map(column -> new FrameColumn(
                                        column.function, column.window.mapExpressions(lift), lifted(column.call, lift)))
                                .toList());
    }

    private static AggregateCall lifted(AggregateCall call, UnaryOperator<Expression> lift) {
        Expression filter = call.filter();
        return new AggregateCall(
                call.name(),
                call.function(),
                call.arguments().stream()
                        .map(argument -> argument instanceof Expression.Literal ? argument : lift.apply(argument))
                        .toList(),
                call.distinct(),
                filter == null ? null : lift.apply(filter),
                call.type(),
                call.fold());
    }

    private Expression nth(
            Name function, FrameWindow window, Expression value, long place, @Nullable Expression filter) {
        List<Expression> arguments = List.of(value, TermBinder.literal(place));
        return aggregate(
                function,
                window,
                name -> new AggregateCall(name, Frame.NTH_VALUE, arguments, false, filter, value.type()));
    }

    private Expression countUpTo(Name function, Bound end, FrameWindow window, FrameWindow.Use use) {
        return count(function, window.with(FrameBoundsBinder.counting(Bound.UNBOUNDED, end, null), use));
    }

    private Expression count(Name function, FrameWindow window) {
        return aggregate(
                function, window, name -> new AggregateCall(name, "count", List.of(), false, null, Type.BIGINT));
    }

    private long constant(Term.Call call, int index, long least, TermBinder terms) {
        Term argument = call.arguments().get(index);
        return new FrameBoundsBinder(context, terms)
                .wholeNumber(terms.bind(argument))
                .filter(number -> number >= least && number <= FURTHEST_ROW)
                .orElseThrow(() -> new ScriptException(
                        argument.place(),
                        call.function().text() + " takes a constant whole number here, from " + least + " to "
                                + FURTHEST_ROW));
    }

    private Expression isKnown(Name function, Expression value) {
        return call(function, "not", call(function, "is_null", value));
    }

    private Expression call(Name at, String function, Expression... arguments) {
        return context.call(function, at.place(), arguments);
    }
}

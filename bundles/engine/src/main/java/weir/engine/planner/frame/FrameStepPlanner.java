package weir.engine.planner.frame;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Frame;
import weir.api.algebra.FrameBounds;
import weir.api.algebra.Rank;
import weir.api.algebra.TimeSort;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.frame.FrameCalls.FrameColumn;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationTemporalForm;
import weir.engine.planner.relation.WindowBinder;

/** Makes a step for each frame: along the stream where its order is that of time, and else over the rows that a rank would take together. */
public final class FrameStepPlanner {
    private final PluginBinderContext context;
    private final UnaryOperator<BoundRelation> soFar;

    FrameStepPlanner(PluginBinderContext context, UnaryOperator<BoundRelation> soFar) {
        this.context = context;
        this.soFar = soFar;
    }

    /** Whether the order of time goes on from one window to the next, which it does unless windows may share or interleave their rows. */
    public static boolean windowsFollowEachOther(Plan rows, RelationTemporalForm.SteppedForm stepped) {
        List<Plan> below = stepped.windows().stream()
                .flatMap(window -> window.plan().steps().stream())
                .toList();
        return WindowBinder.keepsOrder(stepped.window().window())
                || rows.steps().stream().anyMatch(step -> step.is(Aggregate.KIND) && !below.contains(step));
    }

    BoundRelation plan(BoundRelation input, List<FrameColumn> columns) {
        var alongStream = new ArrayList<Frame>();
        var others = new LinkedHashMap<FrameWindow, List<FrameColumn>>();
        byWindow(columns)
                .forEach((window, own) -> alongStream(window, own, input)
                        .ifPresentOrElse(alongStream::add, () -> others.put(window, own)));
        // Those that wait go last, so that the others need not wait with them.
        alongStream.sort(Comparator.comparingLong(
                frame -> frame.givesAtOnce() ? -1 : frame.frame().after()));
        BoundRelation relation = input;
        for (Frame frame : alongStream) {
            Plan rows = frame.orderBy().isEmpty() ? new TimeSort(relation.plan()).plan() : relation.plan();
            relation = relation.with(frame.with(rows, frame.calls()).plan());
        }
        for (var entry : others.entrySet()) {
            relation = together(entry.getKey(), entry.getValue(), soFar.apply(relation));
        }
        return relation;
    }

    private static Map<FrameWindow, List<FrameColumn>> byWindow(List<FrameColumn> columns) {
        var byWindow = new LinkedHashMap<FrameWindow, List<FrameColumn>>();
        for (FrameColumn column : columns) {
            FrameWindow longest = columns.stream()
                    .map(FrameColumn::window)
                    .filter(window -> window.serves(column.window()))
                    .max(Comparator.comparingLong(
                            window -> window.bounds().end().offset()))
                    .orElseThrow();
            byWindow.computeIfAbsent(longest, first -> new ArrayList<>()).add(column);
        }
        return byWindow;
    }

    private BoundRelation together(FrameWindow window, List<FrameColumn> columns, BoundRelation input) {
        Name function = columns.get(0).function();
        if (input.form() instanceof RelationTemporalForm.SteppedForm stepped
                && stepped.revised()
                && !ignoresOrderOfTies(window, columns)) {
            throw new ScriptException(
                    function.place(),
                    function.text()
                            + " depends on the order in which a window's rows stand, which is not known before that closes; leave out the EMIT clause");
        }
        boolean hasOwnOrder = !window.orderBy().isEmpty()
                && window.use() != FrameWindow.Use.PLACES
                && !window.bounds().end().isUnbounded();
        String what = function.text() + (hasOwnOrder ? " in another order than that of time" : " of a whole partition");
        return input.with(new Frame(
                        input.plan(),
                        input.extent(what, function.place()),
                        input.bounds().names(),
                        window.partitionBy(),
                        window.orderBy(),
                        window.bounds(),
                        callsOf(columns))
                .plan());
    }

    private boolean ignoresOrderOfTies(FrameWindow window, List<FrameColumn> columns) {
        return Stream.of(window.bounds().start(), window.bounds().end())
                        .noneMatch(bound -> bound.unit() == FrameBounds.Unit.ROWS)
                && callsOf(columns).stream()
                        .allMatch(call -> context.plugins()
                                .find(ExtensionPoint.AGGREGATE, call.function())
                                .filter(aggregate -> !call.function().equals(Frame.LAST_VALUE)
                                        && aggregate
                                                .accumulator(call.arguments(), call.type())
                                                .ignoresOrder())
                                .isPresent());
    }

    private Optional<Frame> alongStream(FrameWindow window, List<FrameColumn> columns, BoundRelation input) {
        FrameBounds bounds = window.bounds();
        if (window.use() == FrameWindow.Use.PLACES
                || (window.orderBy().isEmpty()
                        && (!bounds.countsRows() || bounds.end().isUnbounded()))) {
            return Optional.empty();
        }
        Optional<TimeOrderKey> key = window.orderBy().isEmpty()
                ? Optional.of(TimeOrderKey.EVENT_TIME)
                : TimeOrderKey.of(window, input, context);
        boolean flows = input.form() instanceof RelationTemporalForm.SteppedForm stepped
                ? crossesWindows(window, key.isPresent(), columns.get(0).function(), input, stepped)
                : input.form() instanceof RelationTemporalForm.StreamForm
                        && !bounds.end().isUnbounded();
        return key.filter(found -> flows).map(found -> {
            boolean needsNoKeys = bounds.countsRows()
                    && found.equals(TimeOrderKey.EVENT_TIME)
                    && window.orderBy().size() <= 1;
            return new Frame(
                    input.plan(),
                    null,
                    List.of(),
                    window.partitionBy(),
                    needsNoKeys ? List.of() : window.orderBy(),
                    new FrameBounds(
                            bounds.start(),
                            bounds.end(),
                            bounds.counted(),
                            found.inEventTime(bounds.before()),
                            found.inEventTime(bounds.after())),
                    callsOf(columns));
        });
    }

    private boolean crossesWindows(
            FrameWindow window,
            boolean byTime,
            Name function,
            BoundRelation input,
            RelationTemporalForm.SteppedForm stepped) {
        if (!windowsFollowEachOther(input.plan(), stepped)
                || window.partitionBy().stream()
                        .anyMatch(key -> TimeOrderKey.tellsWindow(key, stepped.window(), input, context))) {
            return false;
        }
        if (!byTime) {
            Rank.Key first = window.orderBy().get(0);
            if (!first.descending() && input.scope().followsTime(first.expression())) {
                throw new ScriptException(
                        function.place(), "these windows do not close in the order of this key; order by window_end");
            }
            return false;
        }
        if (stepped.revised()) {
            throw new ScriptException(
                    function.place(),
                    function.text()
                            + " goes on from one window to the next, so it cannot take a window's rows before that closes;"
                            + " leave out the EMIT clause");
        }
        if (window.bounds().end().isUnbounded() && !input.isFinite()) {
            throw new ScriptException(
                    function.place(),
                    "this frame goes on through all later windows, so over a live stream it would never give a result;"
                            + " give it an end, or add window_start to its PARTITION BY");
        }
        return true;
    }

    private static List<AggregateCall> callsOf(List<FrameColumn> columns) {
        return columns.stream().map(FrameColumn::call).toList();
    }
}

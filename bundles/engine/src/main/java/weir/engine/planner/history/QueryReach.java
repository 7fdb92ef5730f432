package weir.engine.planner.history;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AsofJoin;
import weir.api.algebra.Frame;
import weir.api.algebra.FrameBounds;
import weir.api.algebra.Join;
import weir.api.algebra.JoinInterval;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.operator.Lineage;
import weir.api.operator.Reach;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.TemporalForm;
import weir.api.time.EventTime;
import weir.api.window.RowWindow;
import weir.api.window.Slicing;
import weir.engine.planner.expression.ExpressionCompiler;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.MissingPluginException;
import weir.engine.planner.revision.RevisionStep;

/**
 * How far back the rows lie that a live query's results rest on, and which of their columns it reads. One time serves for all its streams. A result
 * is <i>whole</i> if the query has had all the rows of the time windows behind it. It holds no plug-in.
 */
public final class QueryReach {
    /** Evidence for a time is looked for so far before it. */
    static final long EVIDENCE = TimeUnit.DAYS.toMillis(1);

    private static final long KEPT_FOR_LOOK_BACK = TimeUnit.HOURS.toMillis(1);
    private static final long KEPT_FOR_SESSIONS = TimeUnit.DAYS.toMillis(1);

    /** What lies behind a result besides its time windows. The later, the further back. */
    private enum Beyond {
        NOTHING,
        /** The rows just before them, which vouch for their start or show what has changed. */
        EVIDENCE,
        /** A partition's latest rows, however old. */
        EARLIER_ROWS,
        SESSIONS,
        /** Windows that are not bounded in time. */
        ALL_ROWS
    }

    private final Plan planned;
    private final Plan plan;
    private final boolean revises;
    private final PluginBinderContext context;
    private final ExpressionCompiler compiler;

    /** The steps whose rows are data, each before its inputs, with the time from which it reads those for its own rows from a time on. */
    private final Map<Plan, LongUnaryOperator> steps = new LinkedHashMap<>();

    private Beyond beyond = Beyond.NOTHING;
    private boolean hasTimeWindows;

    public QueryReach(PlannedQuery query) {
        planned = query.plan();
        revises = query.revises();
        plan = RevisionStep.unwrap(planned);
        context = new PluginBinderContext(query.environment());
        compiler = new ExpressionCompiler(query.environment());
        var data = new HashSet<>(Set.of(plan));
        for (Plan step : downwards()) {
            if (data.contains(step) && !Scan.readsOnlyTables(step)) {
                data.addAll(dataInputsOf(step));
                steps.put(step, reachOf(step));
            }
        }
    }

    private List<Plan> downwards() {
        var all = new ArrayList<>(plan.steps());
        Collections.reverse(all);
        return all;
    }

    public boolean isOf(PlannedQuery query) {
        return planned.equals(query.plan());
    }

    /** Whether its results rest on any rows but those that come with them, or stay open once they are given. */
    public boolean looksBack() {
        return hasTimeWindows || beyond != Beyond.NOTHING || revises || holdsRowsBack();
    }

    public boolean hasTimeWindows() {
        return hasTimeWindows;
    }

    /** Whether it has windows of which no time tells that they are whole. */
    public boolean hasRowWindows() {
        return beyond.compareTo(Beyond.SESSIONS) >= 0;
    }

    /** Whether its results may rest on rows of any age. */
    public boolean reachesFirstRow() {
        return beyond == Beyond.ALL_ROWS;
    }

    public boolean holdsRowsBack() {
        return context.properties(plan).holdsRowsBack();
    }

    /** Whether a window may give its rows before it closes. */
    public boolean givesEarly() {
        return steps.keySet().stream()
                .anyMatch(step -> context.properties(step).earlyBy().isPresent());
    }

    /** Whether a query emits the changes of a relation, all of whose rows are open. */
    public static boolean changesARelation(Plan query) {
        return RevisionStep.unwrap(query).steps().stream()
                .filter(step -> step.is(RelationChanges.KIND))
                .map(RelationChanges::of)
                .anyMatch(changes ->
                        changes.give() == RelationChanges.Give.OP && changes.extent() == RowGrouping.INSTANT);
    }

    /** The start of the time windows behind its results from a time on. It is the beginning of time while one of them is not on offer. */
    public long windowsFrom(long time) {
        try {
            return earliestRead(time);
        } catch (MissingPluginException unknownWindow) {
            return EventTime.BEGINNING;
        }
    }

    private long earliestRead(long time) {
        var wanted = new HashMap<>(Map.of(plan, time));
        long earliest = time;
        for (var step : steps.entrySet()) {
            long own = requireNonNull(wanted.get(step.getKey()));
            long before = own < -EventTime.LIMIT || own > EventTime.LIMIT
                    ? own
                    : Math.min(own, step.getValue().applyAsLong(own));
            dataInputsOf(step.getKey()).forEach(input -> wanted.merge(input, before, Math::min));
            earliest = Math.min(earliest, before);
        }
        return earliest;
    }

    /** The first time from which its results are whole, if it has had the rows from a time on. */
    public long firstWhole(long known) {
        long low = known;
        long high = known == EventTime.BEGINNING ? known : Math.max(known, EventTime.LIMIT);
        while (low < high) {
            long middle = low + (high - low) / 2;
            if (windowsFrom(middle) >= known) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low < EventTime.LIMIT ? low : known;
    }

    /** From where a history is read for its results from a time on. */
    public long replayFrom(long time) {
        return switch (beyond) {
            case NOTHING -> windowsFrom(time);
            case EVIDENCE -> EventTime.plus(windowsFrom(time), -EVIDENCE);
            case EARLIER_ROWS, SESSIONS, ALL_ROWS -> EventTime.BEGINNING;
        };
    }

    /** From where its streams are kept by default, at a watermark of its results. It is the end of time if nothing is. */
    public long keepFrom(long watermark) {
        long open = windowsFrom(watermark);
        return switch (beyond) {
            case NOTHING -> looksBack() ? open : EventTime.END;
            case EVIDENCE, EARLIER_ROWS ->
                Math.min(windowsFrom(EventTime.plus(open, -1)), EventTime.plus(open, -KEPT_FOR_LOOK_BACK));
            case SESSIONS -> EventTime.plus(open, -KEPT_FOR_SESSIONS);
            case ALL_ROWS -> EventTime.BEGINNING;
        };
    }

    /** The columns of a stream that have a say in its results. */
    public Set<String> columnsRead(String stream) {
        return columnsRead(stream, plan.schema().names());
    }

    /** Those that have a say in which results there are, or in some of their columns. */
    public Set<String> columnsRead(String stream, List<String> results) {
        var wanted = new HashMap<Plan, Set<String>>(Map.of(plan, Set.copyOf(results)));
        var found = new HashSet<String>();
        for (Plan step : downwards()) {
            Set<String> own = requireNonNull(wanted.get(step));
            if (step.is(Scan.KIND) && Scan.of(step).name().equalsIgnoreCase(stream)) {
                found.addAll(own);
                found.addAll(Scan.of(step).key());
                Scan.of(step)
                        .source()
                        .find(Scan.DELETED, Expression.class)
                        .ifPresent(deleted -> found.addAll(deleted.columns()));
            }
            Set<String> read = step.inputs().isEmpty() || step.is(SheddingSteps.DROPPED)
                    ? Set.of()
                    : context.properties(step).columnsRead(own);
            for (Plan input : step.inputs()) {
                wanted.computeIfAbsent(input, first -> new HashSet<>())
                        .addAll(input.schema().names().stream()
                                .filter(read::contains)
                                .toList());
            }
        }
        return found;
    }

    /** The other inputs only tell of evidence, groups or instants. */
    private List<Plan> dataInputsOf(Plan step) {
        Lineage lineage = Lineage.of(step, context);
        int count = lineage instanceof Join
                ? 2
                : lineage.isPerRow() || lineage instanceof Aggregate || lineage instanceof RelationChanges
                        ? 1
                        : Integer.MAX_VALUE;
        return step.inputs().subList(0, Math.min(count, step.inputs().size()));
    }

    private LongUnaryOperator reachOf(Plan step) {
        Lineage lineage = Lineage.of(step, context);
        List<Plan> data = dataInputsOf(step);
        if (!step.inputs().stream().skip(data.size()).allMatch(Scan::readsOnlyTables)) {
            widen(Beyond.EVIDENCE);
        }
        if (lineage instanceof WindowStep window) {
            return window.shape() == WindowStep.Shape.TIMED
                    ? ofTimeWindow(window.window())
                    : ofRowWindow(window.window());
        }
        if (lineage instanceof Aggregate aggregate && aggregate.slicedBy() != null) {
            return ofTimeWindow(aggregate.slicedBy());
        }
        if (lineage instanceof Join join && join.interval() != null) {
            return ofInterval(join.interval());
        }
        if (lineage instanceof AsofJoin join && join.mode() != AsofJoin.Mode.LOOKUP) {
            widen(Beyond.ALL_ROWS);
        }
        if (lineage instanceof RelationChanges changes) {
            return ofChanges(changes);
        }
        if (lineage instanceof Frame frame && frame.extent() == null) {
            return ofFrame(frame.frame());
        }
        RowGrouping extent = lineage instanceof Frame frame
                ? frame.extent()
                : lineage instanceof Aggregate aggregate
                        ? aggregate.extent()
                        : lineage instanceof Join join
                                ? join.extent()
                                : lineage instanceof Rank rank ? rank.extent() : null;
        if (extent == RowGrouping.INSTANT) {
            widen(data.stream().allMatch(this::losesRows) ? Beyond.EVIDENCE : Beyond.ALL_ROWS);
        } else if (lineage.history().isPresent()
                || (lineage instanceof Lineage.Undeclared && !step.is(SheddingSteps.DROPPED))) {
            widen(Beyond.EARLIER_ROWS);
        }
        return LongUnaryOperator.identity();
    }

    /** Later rows come in any case, so only the start matters. */
    private LongUnaryOperator ofFrame(FrameBounds bounds) {
        if (bounds.before() == EventTime.END) {
            widen(bounds.start().isUnbounded() ? Beyond.ALL_ROWS : Beyond.EARLIER_ROWS);
        }
        return bounds.before() == 0 || bounds.before() == EventTime.END
                ? LongUnaryOperator.identity()
                : earlierBy(bounds.before());
    }

    private boolean losesRows(Plan input) {
        return context.properties(input).isTable()
                || context.properties(input).form() == TemporalForm.CHANGING_RELATION;
    }

    private LongUnaryOperator ofTimeWindow(WindowCall window) {
        hasTimeWindows = true;
        return time -> compiler.slicing(window).windowEndingAfter(time).start();
    }

    private LongUnaryOperator ofRowWindow(WindowCall window) {
        Reach reach = context.plugins()
                .find(ExtensionPoint.WINDOW, window.name())
                .map(kind -> ((RowWindow) kind).reach(window.arguments()))
                .orElseGet(Reach.Everything::new);
        if (reach instanceof Reach.Time range && range.length() != EventTime.END) {
            return earlierBy(range.length());
        }
        widen(reach instanceof Reach.Silence ? Beyond.SESSIONS : Beyond.ALL_ROWS);
        return LongUnaryOperator.identity();
    }

    /** A row with no match is given once its own wait is over, and a match may have come before it by the other side's. */
    private LongUnaryOperator ofInterval(JoinInterval interval) {
        long length =
                EventTime.plus(interval.left().longestWait(), interval.right().longestWait());
        if (length == EventTime.END) {
            widen(Beyond.ALL_ROWS);
            return LongUnaryOperator.identity();
        }
        return earlierBy(length);
    }

    /** A step is compared with the one before it. */
    private LongUnaryOperator ofChanges(RelationChanges changes) {
        if (changes.give() == RelationChanges.Give.OP && changes.extent() != RowGrouping.INSTANT) {
            return LongUnaryOperator.identity();
        }
        widen(
                changes.extent() == RowGrouping.INSTANT && !losesRows(changes.input())
                        ? Beyond.ALL_ROWS
                        : Beyond.EVIDENCE);
        WindowCall window = changes.steps();
        if (window == null) {
            return LongUnaryOperator.identity();
        }
        return time -> {
            Slicing slicing = compiler.slicing(window);
            long end = slicing.windowEndingAfter(time).end();
            long back = 1;
            while (back < EventTime.LIMIT / 2
                    && slicing.windowEndingAfter(time - back).end() == end) {
                back *= 2;
            }
            return slicing.windowEndingAfter(time - back).end() - 1;
        };
    }

    private LongUnaryOperator earlierBy(long length) {
        hasTimeWindows = true;
        return time -> EventTime.plus(time, -length);
    }

    private void widen(Beyond more) {
        beyond = more.compareTo(beyond) > 0 ? more : beyond;
    }
}

package weir.engine.planner.frame;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Rank;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.time.EventTime;
import weir.api.time.TimeAmount;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.WindowBinder;

/**
 * A column that is greater in each row of a partition that has a later event time.
 *
 * @param window the window whose bound it is, if any
 * @param margin how much further apart in event time than in this column two rows can be, or {@link EventTime#END} if nothing is known
 */
record TimeOrderKey(@Nullable WindowCall window, boolean isStart, long margin) {
    static final TimeOrderKey EVENT_TIME = new TimeOrderKey(null, false, 0);

    private static final long LONGEST_LESS_SHORTEST_MONTH = TimeUnit.DAYS.toMillis(3);

    /** The first key of a window's order, if it is one. */
    static Optional<TimeOrderKey> of(FrameWindow window, BoundRelation rows, PluginBinderContext context) {
        Rank.Key key = window.orderBy().isEmpty() ? null : window.orderBy().get(0);
        if (key == null
                || key.descending()
                || rows.isTable()
                || !(key.expression() instanceof Expression.Reference column)) {
            return Optional.empty();
        }
        if (context.properties(rows.plan()).isEventTime(column.name())) {
            return Optional.of(EVENT_TIME);
        }
        return rows.scope().followsTime(key.expression())
                ? trace(rows.plan(), column.name(), namesOf(window.partitionBy()), context)
                : Optional.empty();
    }

    /** Whether rows that agree in a column lie in one of some timed windows. */
    static boolean tellsWindow(Expression key, WindowStep window, BoundRelation rows, PluginBinderContext context) {
        return key instanceof Expression.Reference column
                && window.shape() == WindowStep.Shape.TIMED
                && rows.scope().followsTime(key)
                && trace(rows.plan(), column.name(), Set.of(), context)
                        .filter(found -> window.window().equals(found.window))
                        .isPresent();
    }

    /** A length in values of this column as one in event time. */
    long inEventTime(long length) {
        return length == 0 ? 0 : margin == EventTime.END ? margin : EventTime.plus(length, margin);
    }

    /** @param partition the step's columns on which a partition's rows agree */
    private static Optional<TimeOrderKey> trace(
            Plan step, String column, Set<String> partition, PluginBinderContext context) {
        PlanProperties properties = context.properties(step);
        if (properties.isEventTime(column)) {
            return Optional.of(EVENT_TIME);
        }
        WindowStep window = step.is(WindowStep.KIND) ? WindowStep.of(step) : null;
        if (window != null && step.own().has(column)) {
            return ofBound(window, step.own().indexOf(column) == 0, partition, context);
        }
        List<Optional<TimeOrderKey>> origins = IntStream.range(0, step.inputs().size())
                .boxed()
                .flatMap(input -> properties.valueOf(input, column).stream()
                        .flatMap(value -> value.columns().stream())
                        .map(source -> trace(
                                step.inputs().get(input),
                                source,
                                partition.stream()
                                        .flatMap(key -> properties.copyOf(input, key).stream())
                                        .collect(Collectors.toSet()),
                                context)))
                .distinct()
                .toList();
        if (origins.size() != 1) {
            return Optional.empty();
        }
        return window == null
                ? origins.get(0)
                : origins.get(0)
                        .filter(inner -> WindowBinder.keepsOrder(window.window()))
                        .map(inner -> new TimeOrderKey(null, false, EventTime.END));
    }

    private static Optional<TimeOrderKey> ofBound(
            WindowStep step, boolean isStart, Set<String> partition, PluginBinderContext context) {
        WindowCall window = step.window();
        if (!isStart) {
            return Optional.of(new TimeOrderKey(window, false, 0));
        }
        if (Set.of("tumble", "hop").contains(window.name())) {
            boolean hasMonths = window.arguments().asMap().values().stream()
                    .anyMatch(argument ->
                            argument instanceof TimeAmount amount && amount.unit() == TimeAmount.Unit.MONTH);
            long margin =
                    FrameBoundsBinder.clockChangeIn(context.zone()) + (hasMonths ? LONGEST_LESS_SHORTEST_MONTH : 0);
            return Optional.of(new TimeOrderKey(window, true, margin));
        }
        boolean followEachOther = window.name().equals("session")
                && step.partitionBy().stream()
                        .allMatch(
                                key -> key instanceof Expression.Reference column && partition.contains(column.name()));
        return followEachOther ? Optional.of(new TimeOrderKey(window, true, EventTime.END)) : Optional.empty();
    }

    private static Set<String> namesOf(List<Expression> keys) {
        return keys.stream()
                .flatMap(key -> key instanceof Expression.Reference column ? Stream.of(column.name()) : Stream.empty())
                .collect(Collectors.toSet());
    }
}

package weir.windows.timed;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import weir.api.plan.Parameters;
import weir.api.plugin.Parameter;
import weir.api.time.EventTime;
import weir.api.time.TimeAmount;
import weir.api.window.Slicing;
import weir.api.window.TimeWindow;

/**
 * Places edges at the multiples of a step from local midnight of 1970-01-01, or for weeks from the Monday after it. A step that
 * divides a day is counted on the wall clock, and any other below a day in elapsed time.
 *
 * @param shift 1 for windows that are closed on the right, whose spans lie that much later than their bounds
 * @param followsClock false to count every step below a day in elapsed time
 */
record CalendarWindowGrid(ZoneId zone, TimeAmount offset, long shift, boolean followsClock) {
    static final Parameter OFFSET = Parameter.optional(
            "offset", Parameter.Kind.DURATION, "how far its edges are moved from their usual places");
    static final Parameter CLOSED =
            Parameter.choice("closed", List.of("left", "right"), "the edge whose instant belongs to it");

    private static final TimeAmount NOTHING = new TimeAmount(0, TimeAmount.Unit.TICK);
    private static final LocalDateTime FIRST_MIDNIGHT = LocalDate.EPOCH.atStartOfDay();
    private static final LocalDateTime FIRST_MONDAY = LocalDate.of(1970, 1, 5).atStartOfDay();
    private static final long DAY = ChronoUnit.DAYS.getDuration().toMillis();
    private static final double MEAN_MONTH = ChronoUnit.MONTHS.getDuration().toMillis();

    /** A window's edges, given how it lays them on a grid. */
    static Slicing slicing(Parameters arguments, ZoneId zone, Function<CalendarWindowGrid, Slicing> window) {
        Slicing slicing = window.apply(of(arguments, zone, true));
        return arguments
                .find(TimeWindow.FORMER_EDGES_UNTIL, Long.class)
                .filter(until -> !zone.getRules().isFixedOffset())
                .map(until -> {
                    Slicing former = window.apply(of(arguments, zone, false));
                    return until == EventTime.END ? former : WindowSlicingChangeover.after(until, former, slicing);
                })
                .orElse(slicing);
    }

    private static CalendarWindowGrid of(Parameters arguments, ZoneId zone, boolean followsClock) {
        boolean closedRight = arguments
                .find(CLOSED.name(), String.class)
                .filter("right"::equals)
                .isPresent();
        return new CalendarWindowGrid(
                zone,
                arguments.find(OFFSET.name(), TimeAmount.class).orElse(NOTHING),
                closedRight ? 1 : 0,
                followsClock);
    }

    boolean isOnTheClock(TimeAmount step) {
        return followsClock
                && step.unit() != TimeAmount.Unit.TICK
                && !step.unit().followsCalendar()
                && DAY % step.length() == 0;
    }

    WindowEdges edges(TimeAmount step) {
        return edges(step, NOTHING);
    }

    /** The edges, each moved by an amount. That follows the calendar or the clock only if the step does. */
    WindowEdges edges(TimeAmount step, TimeAmount moved) {
        if (isOnTheClock(step)) {
            return new WindowGridWallClock(zone, step.length())
                    .edges(Math.floorMod(offset.length(), step.length()) + moved.length(), shift);
        }
        if (!step.unit().followsCalendar()) {
            long origin = step.unit() == TimeAmount.Unit.TICK ? 0 : instant(FIRST_MIDNIGHT);
            return new WindowEdges.EvenEdges(
                    Math.floorMod(origin + offset.length(), step.length()) + moved.length() + shift, step.length());
        }
        LocalDateTime origin = step.unit() == TimeAmount.Unit.WEEK ? FIRST_MONDAY : FIRST_MIDNIGHT;
        LongUnaryOperator edge = index -> {
            LocalDateTime usual = plus(origin, new TimeAmount(index * step.amount(), step.unit()));
            return shift
                    + (moved.unit().followsCalendar()
                            ? instant(plus(plus(usual, moved), offset))
                            : instant(plus(usual, offset)) + moved.length());
        };
        return new WindowEdges.CalendarEdges(
                edge, step.unit() == TimeAmount.Unit.MONTH ? step.amount() * MEAN_MONTH : step.length());
    }

    private long instant(LocalDateTime local) {
        return local.atZone(zone).toInstant().toEpochMilli();
    }

    private static LocalDateTime plus(LocalDateTime local, TimeAmount amount) {
        return amount.unit() == TimeAmount.Unit.MONTH
                ? local.plusMonths(amount.amount())
                : local.plus(amount.length(), ChronoUnit.MILLIS);
    }
}

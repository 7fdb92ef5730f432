package weir.windows.timed;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.LongUnaryOperator;
import weir.api.plan.Parameters;
import weir.api.plugin.Parameter;
import weir.api.time.TimeAmount;

/**
 * Places edges at the multiples of a step from local midnight of 1970-01-01, or for weeks from the Monday after it.
 *
 * @param shift 1 for windows that are closed on the right, whose spans lie that much later than their bounds
 */
record Grid(ZoneId zone, TimeAmount offset, long shift) {
    static final Parameter OFFSET = Parameter.optional(
            "offset", Parameter.Kind.DURATION, "how far its edges are moved from their usual places");
    static final Parameter CLOSED =
            Parameter.choice("closed", List.of("left", "right"), "the edge whose instant belongs to it");

    private static final TimeAmount NOTHING = new TimeAmount(0, TimeAmount.Unit.TICK);
    private static final LocalDateTime FIRST_MIDNIGHT = LocalDate.EPOCH.atStartOfDay();
    private static final LocalDateTime FIRST_MONDAY = LocalDate.of(1970, 1, 5).atStartOfDay();
    private static final double MEAN_MONTH = ChronoUnit.MONTHS.getDuration().toMillis();

    static Grid of(Parameters arguments, ZoneId zone) {
        boolean closedRight = arguments
                .find(CLOSED.name(), String.class)
                .filter("right"::equals)
                .isPresent();
        return new Grid(zone, arguments.find(OFFSET.name(), TimeAmount.class).orElse(NOTHING), closedRight ? 1 : 0);
    }

    Edges edges(TimeAmount step) {
        return edges(step, NOTHING);
    }

    /** The edges, each moved by an amount. That follows the calendar only if the step does. */
    Edges edges(TimeAmount step, TimeAmount moved) {
        if (!step.unit().followsCalendar()) {
            long origin = step.unit() == TimeAmount.Unit.TICK ? 0 : instant(FIRST_MIDNIGHT);
            return new Edges.Even(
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
        return new Edges.Uneven(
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

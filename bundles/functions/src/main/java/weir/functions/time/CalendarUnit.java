package weir.functions.time;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Optional;
import weir.api.time.TimeAmount;

/** A unit of time. Those from a day up follow the calendar, and the others are elapsed time. */
enum CalendarUnit {
    MILLISECOND(1, ChronoUnit.MILLIS),
    SECOND(1_000, ChronoUnit.MILLIS),
    MINUTE(60_000, ChronoUnit.MILLIS),
    HOUR(3_600_000, ChronoUnit.MILLIS),
    DAY(1, ChronoUnit.DAYS),
    WEEK(7, ChronoUnit.DAYS),
    MONTH(1, ChronoUnit.MONTHS),
    QUARTER(3, ChronoUnit.MONTHS),
    YEAR(12, ChronoUnit.MONTHS),
    DECADE(120, ChronoUnit.MONTHS),
    CENTURY(1200, ChronoUnit.MONTHS),
    MILLENNIUM(12_000, ChronoUnit.MONTHS);

    private final long length;
    private final ChronoUnit base;

    CalendarUnit(long length, ChronoUnit base) {
        this.length = length;
        this.base = base;
    }

    /** The unit with this name: singular, plural or short, in any letter case. */
    static Optional<CalendarUnit> named(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "quarter", "quarters" -> Optional.of(QUARTER);
            case "year", "years" -> Optional.of(YEAR);
            case "decade", "decades" -> Optional.of(DECADE);
            case "century", "centuries" -> Optional.of(CENTURY);
            case "millennium", "millennia" -> Optional.of(MILLENNIUM);
            default ->
                TimeAmount.Unit.named(word)
                        .filter(unit -> unit != TimeAmount.Unit.TICK)
                        .map(unit -> valueOf(unit.name()));
        };
    }

    /** The start of the unit that holds an instant. A week starts on Monday. */
    long truncate(long millis, ZonedCalendarArithmetic calendar) {
        if (base == ChronoUnit.MILLIS) {
            return calendar.startOfStep(millis, length);
        }
        LocalDate date = calendar.date(millis);
        if (compareTo(YEAR) > 0) {
            // A decade starts in a year that ends in 0, and a century or a millennium in one that ends in 1.
            long elapsed = Math.floorMod(date.getYear() - (this == DECADE ? 0 : 1), length / 12);
            return calendar.startOf(date.withDayOfYear(1).minusYears(elapsed).toEpochDay());
        }
        int dayOfUnit = switch (this) {
            case WEEK -> date.getDayOfWeek().getValue();
            case MONTH -> date.getDayOfMonth();
            case QUARTER -> date.get(IsoFields.DAY_OF_QUARTER);
            case YEAR -> date.getDayOfYear();
            default -> 1;
        };
        return calendar.startOf(date.toEpochDay() - dayOfUnit + 1);
    }

    /** @throws ArithmeticException or {@link DateTimeException} if the result is out of range */
    long add(long millis, long amount, ZonedCalendarArithmetic calendar) {
        long steps = Math.multiplyExact(amount, length);
        return base == ChronoUnit.MILLIS
                ? Math.addExact(millis, steps)
                : calendar.at(millis).plus(steps, base).toInstant().toEpochMilli();
    }

    /** The whole units from one instant to another, negative if that is earlier. */
    long between(long from, long to, ZonedCalendarArithmetic calendar) {
        return (base == ChronoUnit.MILLIS
                        ? Math.subtractExact(to, from)
                        : base.between(calendar.at(from), calendar.at(to)))
                / length;
    }
}

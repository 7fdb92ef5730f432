package weir.formats.time;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.function.Supplier;
import weir.api.problem.Warnings;
import weir.api.time.Timestamps;

/** Turns the readings of a zone's wall clock into instants. It remembers the stretch between two clock changes. */
public final class LocalClock {
    private final ZoneId zone;
    private final Supplier<String> place;
    private final Warnings warnings;
    private long from;
    private long until;
    private long offset;

    public LocalClock(ZoneId zone, Supplier<String> place, Warnings warnings) {
        this.zone = zone;
        this.place = place;
        this.warnings = warnings;
    }

    /** Whether its zone never changes its offset, so that no reading is in doubt. */
    public boolean isSteady() {
        return zone.getRules().isFixedOffset();
    }

    /** One for another thread. */
    public LocalClock copy() {
        return new LocalClock(zone, place, warnings);
    }

    /** @param reading milliseconds since the wall clock showed 1970-01-01 00:00 */
    long instantOf(long reading) {
        if (reading >= from && reading < until) {
            return reading - offset;
        }
        LocalDateTime local = LocalDateTime.ofInstant(Instant.ofEpochMilli(reading), ZoneOffset.UTC);
        Instant instant = local.atZone(zone).toInstant();
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        if (change == null) {
            ZoneOffsetTransition last = zone.getRules().previousTransition(instant.plusMillis(1));
            ZoneOffsetTransition next = zone.getRules().nextTransition(instant);
            from = last == null
                    ? Long.MIN_VALUE
                    : millis(last.isGap() ? last.getDateTimeAfter() : last.getDateTimeBefore());
            until = next == null
                    ? Long.MAX_VALUE
                    : millis(next.isGap() ? next.getDateTimeBefore() : next.getDateTimeAfter());
            offset = reading - instant.toEpochMilli();
        } else {
            warnings.warn(
                    change.isGap() ? "local times that a clock change skips" : "ambiguous local times",
                    place.get() + ": " + local + (change.isGap() ? " does not exist in " : " is ambiguous in ") + zone
                            + ", as the clocks change; it is read as "
                            + Timestamps.format(instant.toEpochMilli(), zone));
        }
        return instant.toEpochMilli();
    }

    public long startOfDay(long instant) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(instant), zone)
                .atStartOfDay(zone)
                .toInstant()
                .toEpochMilli();
    }

    private static long millis(LocalDateTime local) {
        return local.toInstant(ZoneOffset.UTC).toEpochMilli();
    }
}

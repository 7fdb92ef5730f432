package weir.formats.time;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.OptionalLong;
import weir.api.time.AmbiguousLocalTimes;

/** Turns the readings of a zone's wall clock into instants. It remembers the stretch between two clock changes. */
public final class LocalTimeResolver {
    private final ZoneId zone;
    private long from;
    private long until;
    private long offset;

    private OptionalLong other = OptionalLong.empty();
    private boolean refusedZone;

    public LocalTimeResolver(ZoneId zone) {
        this.zone = zone;
    }

    ZoneId zone() {
        return zone;
    }

    /** The second reading of the last time, if a clock change gave it two. It is given once. */
    public OptionalLong takeOtherReading() {
        OptionalLong taken = other;
        other = OptionalLong.empty();
        return taken;
    }

    /** Whether the last time was refused for the name of its zone. It is told once. */
    public boolean takeRefusal() {
        boolean taken = refusedZone;
        refusedZone = false;
        return taken;
    }

    /** Notes that a time is refused for the name of its zone. */
    long refuseZone() {
        refusedZone = true;
        return TimeFormat.UNREADABLE;
    }

    /** A time in a zone that it names itself. */
    long instantOf(LocalDateTime local, ZoneId named) {
        long usual = AmbiguousLocalTimes.usualReading(local, named);
        long second = AmbiguousLocalTimes.otherReading(local, named);
        other = second == usual ? OptionalLong.empty() : OptionalLong.of(second);
        return usual;
    }

    /** The start of a day, even of one whose midnight a clock change repeats or skips. */
    long startOf(long midnight) {
        long start = instantOf(midnight);
        other = OptionalLong.empty();
        return start;
    }

    /** Whether its zone never changes its offset, so that no reading is in doubt. */
    public boolean isSteady() {
        return zone.getRules().isFixedOffset();
    }

    /** One for another thread. */
    public LocalTimeResolver copy() {
        return new LocalTimeResolver(zone);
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
            return instantOf(local, zone);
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

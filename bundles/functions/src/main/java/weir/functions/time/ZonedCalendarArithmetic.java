package weir.functions.time;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import weir.api.time.Span;

/** A zone's wall clock. It remembers the offset and the day last asked for, since a stream's times lie close together. */
final class ZonedCalendarArithmetic {
    static final long DAY_MILLIS = 86_400_000;

    private final ZoneId zone;
    private Span steady = new Span(0, 0);
    private long offset;
    private long day;
    private LocalDate date = LocalDate.EPOCH;
    private long startedDay = Long.MIN_VALUE;
    private long dayStart;

    ZonedCalendarArithmetic(ZoneId zone) {
        this.zone = zone;
    }

    /** What the wall clock shows at an instant, in milliseconds since it showed 1970-01-01T00:00. */
    long wallClock(long millis) {
        if (!steady.contains(millis)) {
            Instant instant = Instant.ofEpochMilli(millis);
            ZoneOffsetTransition previous = zone.getRules().previousTransition(instant.plusMillis(1));
            ZoneOffsetTransition next = zone.getRules().nextTransition(instant);
            steady = new Span(
                    previous == null ? Long.MIN_VALUE : previous.toEpochSecond() * 1000,
                    next == null ? Long.MAX_VALUE : next.toEpochSecond() * 1000);
            offset = zone.getRules().getOffset(instant).getTotalSeconds() * 1000L;
        }
        return millis + offset;
    }

    /**
     * The start of the tumbling window of a length that holds an instant. One in which the clock changes by a part of that length is
     * stretched or cut.
     */
    long startOfStep(long millis, long length) {
        long start = millis - Math.floorMod(wallClock(millis), length);
        long change = steady.start();
        if (change == Long.MIN_VALUE || start - change >= length) {
            return start;
        }
        long before =
                zone.getRules().getOffset(Instant.ofEpochMilli(change - 1)).getTotalSeconds() * 1000L;
        long lastStep = Math.floorDiv(change - 1 + before, length);
        return Math.floorDiv(millis + before + (offset - before) % length, length) > lastStep
                ? Math.max(start, change)
                : lastStep * length - before;
    }

    long millisOfDay(long millis) {
        return Math.floorMod(wallClock(millis), DAY_MILLIS);
    }

    LocalDate date(long millis) {
        long wanted = Math.floorDiv(wallClock(millis), DAY_MILLIS);
        if (wanted != day) {
            day = wanted;
            date = LocalDate.ofEpochDay(wanted);
        }
        return date;
    }

    /** The first instant of a day, counted from 1970-01-01. */
    long startOf(long epochDay) {
        if (epochDay != startedDay) {
            dayStart = LocalDate.ofEpochDay(epochDay).atStartOfDay(zone).toEpochSecond() * 1000;
            startedDay = epochDay;
        }
        return dayStart;
    }

    ZonedDateTime at(long millis) {
        return Instant.ofEpochMilli(millis).atZone(zone);
    }
}

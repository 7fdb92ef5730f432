package weir.api.time;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.regex.Pattern;
import weir.api.problem.Warnings;

/** The times of a wall clock that name no one instant: those that a clock change repeats or skips, and leap seconds. */
public final class AmbiguousLocalTimes {
    private static final Pattern LEAP_SECOND = Pattern.compile("(?<=\\d[:.][0-5]\\d[:.]|\\d\\d[0-5]\\d)60(?!\\d)");

    private AmbiguousLocalTimes() {}

    /** With the offset from before a clock change that repeats or skips it. */
    public static long usualReading(LocalDateTime local, ZoneId zone) {
        return local.atZone(zone).toInstant().toEpochMilli();
    }

    /** With the offset from after such a change. Any other time has only its usual reading. */
    public static long otherReading(LocalDateTime local, ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return change == null
                ? usualReading(local, zone)
                : local.toInstant(change.getOffsetAfter()).toEpochMilli();
    }

    /** The instant. Where there are two, {@link Warnings#guess} chooses. */
    public static long read(LocalDateTime local, ZoneId zone, Warnings warnings) {
        long usual = usualReading(local, zone);
        long other = otherReading(local, zone);
        return usual == other ? usual : warnings.guess(usual, other, describe(local, zone));
    }

    /** What is wrong with a time that has two readings. */
    public static String describe(LocalDateTime local, ZoneId zone) {
        long usual = usualReading(local, zone);
        return local + (usual < otherReading(local, zone) ? " comes twice in " : " does not exist in ") + zone
                + ", as the clocks change, and is read as " + Timestamps.format(usual, zone);
    }

    /** A text with 59 for what looks like the 60 of a leap second. If it then has 59 seconds, {@link #endOfMinute} is its time. */
    public static String withoutLeapSecond(String text) {
        return LEAP_SECOND.matcher(text).replaceFirst("59");
    }

    /** The last millisecond of a time's minute, which stands for a leap second. */
    public static LocalDateTime endOfMinute(LocalDateTime time) {
        return time.withSecond(59).withNano(999_000_000);
    }
}

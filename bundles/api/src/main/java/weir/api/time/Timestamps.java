package weir.api.time;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.problem.Warnings;

/** Timestamps as users type them in a script, and as results show them. */
public final class Timestamps {
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXXXX", Locale.ROOT);
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXXXX", Locale.ROOT);
    private static final Pattern TYPED = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(?:(Z|[-+]\\d\\d(?::?\\d\\d)?)|([A-Z]{3,5}))?)?");

    private static final int SECONDS_START = "HH:mm:".length();

    private Timestamps() {}

    /** ISO 8601 with the zone's offset, and with milliseconds if there are any. */
    public static String format(long millis, ZoneId zone) {
        return (millis % 1000 == 0 ? SECONDS : MILLIS)
                .format(Instant.ofEpochMilli(millis).atZone(zone));
    }

    /** Reads an ISO date, with or without a time and an offset. A local time that comes twice takes the earlier offset. */
    public static OptionalLong parse(String text, ZoneId zone) {
        return parse(text, zone, (topic, message) -> {});
    }

    /** The same, where {@link Warnings#guess} chooses for a local time that a clock change repeats or skips. */
    public static OptionalLong parse(String text, ZoneId zone, Warnings warnings) {
        Matcher typed = TYPED.matcher(text.strip());
        if (!typed.matches()) {
            return OptionalLong.empty();
        }
        try {
            LocalDate date = LocalDate.parse(typed.group(1));
            String time = typed.group(2);
            if (time == null) {
                return OptionalLong.of(date.atStartOfDay(zone).toInstant().toEpochMilli());
            }
            LocalDateTime local = time.startsWith("60", SECONDS_START)
                    ? AmbiguousLocalTimes.endOfMinute(
                            date.atTime(LocalTime.parse(time.substring(0, SECONDS_START - 1))))
                    : date.atTime(LocalTime.parse(time));
            ZoneId place = typed.group(4) != null
                    ? ZoneAbbreviationOffsets.offsetOf(typed.group(4), date.getYear(), zone)
                            .orElse(null)
                    : typed.group(3) == null ? zone : ZoneOffset.of(typed.group(3));
            return place == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(AmbiguousLocalTimes.read(local, place, warnings));
        } catch (DateTimeException impossibleDate) {
            return OptionalLong.empty();
        }
    }
}

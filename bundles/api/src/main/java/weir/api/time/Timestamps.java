package weir.api.time;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Timestamps as users type them in a script, and as results show them. */
public final class Timestamps {
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXXXX", Locale.ROOT);
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXXXX", Locale.ROOT);
    private static final Pattern TYPED = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?");

    private Timestamps() {}

    /** ISO 8601 with the zone's offset, and with milliseconds if there are any. */
    public static String format(long millis, ZoneId zone) {
        return (millis % 1000 == 0 ? SECONDS : MILLIS)
                .format(Instant.ofEpochMilli(millis).atZone(zone));
    }

    /** Reads an ISO date, with or without a time and an offset. A local time that comes twice takes the earlier offset. */
    public static OptionalLong parse(String text, ZoneId zone) {
        Matcher typed = TYPED.matcher(text.strip());
        if (!typed.matches()) {
            return OptionalLong.empty();
        }
        try {
            LocalTime time = typed.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(typed.group(2));
            ZoneId place = typed.group(3) == null ? zone : ZoneOffset.of(typed.group(3));
            return OptionalLong.of(LocalDate.parse(typed.group(1))
                    .atTime(time)
                    .atZone(place)
                    .toInstant()
                    .toEpochMilli());
        } catch (DateTimeException impossibleDate) {
            return OptionalLong.empty();
        }
    }
}

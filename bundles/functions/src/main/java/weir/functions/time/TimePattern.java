package weir.functions.time;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import weir.api.plan.Expression;
import weir.api.problem.Warnings;
import weir.api.time.AmbiguousLocalTimes;
import weir.api.time.ZoneAbbreviationOffsets;
import weir.functions.kernel.ConstantArguments;

/** A {@code java.time} pattern, in English. It reads strictly, in any letter case. */
final class TimePattern {
    private static final String EXAMPLE = "'yyyy-MM-dd HH:mm:ss'";

    private final DateTimeFormatter formatter;
    private final boolean namesZone;

    /** @throws IllegalArgumentException if it is no pattern */
    TimePattern(String pattern) {
        var builder = new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
        if (letters(pattern).contains("y")) {
            // Strict reading wants the era of a year of era.
            builder.parseDefaulting(ChronoField.ERA, 1);
        }
        namesZone = letters(pattern).contains("z");
        formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }

    static Optional<String> objection(Expression argument, boolean reads) {
        Optional<String> pattern = ConstantArguments.textOf(argument);
        if (reads && pattern.flatMap(TimePattern::forReading).isPresent()) {
            return Optional.empty();
        }
        return pattern.isEmpty()
                ? Optional.of("the pattern must be a constant, such as " + EXAMPLE)
                : fault(pattern.get(), reads).map(fault -> fault + "; write a java.time pattern, such as " + EXAMPLE);
    }

    /** The text itself if it is a pattern that reads a time, or else the one that it stands for as a template of TO_CHAR. */
    static Optional<String> forReading(String text) {
        return Stream.concat(Stream.of(text), ToCharTemplate.asPattern(text).stream())
                .filter(pattern -> fault(pattern, true).isEmpty())
                .findFirst();
    }

    private static Optional<String> fault(String pattern, boolean reads) {
        String letters = letters(pattern);
        if (letters.contains("Y") && !letters.contains("w")) {
            return Optional.of("Y is the year of a week, and y the calendar's");
        }
        if (letters.contains("D") && letters.contains("M")) {
            return Optional.of("D is the day of the year, and d that of the month");
        }
        if (reads && letters.matches(".*[hK].*") && !letters.matches(".*[aBHk].*")) {
            return Optional.of("h is the hour on a 12-hour clock, and needs an a for AM or PM");
        }
        try {
            var candidate = new TimePattern(pattern);
            String sample = candidate.format(ZonedDateTime.of(2001, 11, 23, 14, 35, 46, 0, ZoneId.of("UTC")));
            if (reads) {
                localTime(candidate.parse(sample));
            }
            return Optional.empty();
        } catch (IllegalArgumentException malformed) {
            return Optional.of("the pattern is not valid (" + malformed.getMessage() + ")");
        } catch (DateTimeException partial) {
            return Optional.of("the pattern does not spell a whole date, or a time of day from its hour down");
        }
    }

    /** What is not quoted text. */
    private static String letters(String pattern) {
        return pattern.replaceAll("'[^']*+'|\\s", "");
    }

    String format(ZonedDateTime time) {
        return formatter.format(time);
    }

    /**
     * The instant in a text; empty if the name of its zone is refused.
     *
     * @throws DateTimeException if it does not fit
     */
    OptionalLong read(String text, ZoneId zone, Warnings warnings) {
        TemporalAccessor fields;
        LocalDateTime local;
        try {
            fields = parse(text);
            local = localTime(fields);
        } catch (DateTimeException mismatch) {
            fields = parse(AmbiguousLocalTimes.withoutLeapSecond(text));
            if (localTime(fields).getSecond() != 59) {
                throw mismatch;
            }
            local = AmbiguousLocalTimes.endOfMinute(localTime(fields));
        }
        ZoneId stated = ZoneAbbreviationOffsets.zoneOf(text, fields, namesZone, local.getYear(), zone)
                .orElse(null);
        if (stated == null) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(
                fields.isSupported(ChronoField.HOUR_OF_DAY)
                        ? AmbiguousLocalTimes.read(local, stated, warnings)
                        : AmbiguousLocalTimes.usualReading(local, stated));
    }

    private TemporalAccessor parse(String text) {
        return formatter.parse(namesZone ? ZoneAbbreviationOffsets.readable(text.strip()) : text.strip());
    }

    /** The date and time that were read: midnight if there was no part of a time. */
    private static LocalDateTime localTime(TemporalAccessor fields) {
        boolean timeless = fields.query(TemporalQueries.localTime()) == null
                && Arrays.stream(ChronoField.values())
                        .noneMatch(field -> field.isTimeBased() && fields.isSupported(field));
        return timeless ? LocalDate.from(fields).atStartOfDay() : LocalDateTime.from(fields);
    }
}

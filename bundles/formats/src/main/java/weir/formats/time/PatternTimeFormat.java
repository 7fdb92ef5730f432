package weir.formats.time;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.time.AmbiguousLocalTimes;
import weir.api.time.ZoneAbbreviationOffsets;
import weir.formats.text.CellBytes;

/** Times in a {@code java.time} pattern. Leading zeros may be missing, but 30 February is not rounded to a real day. */
final class PatternTimeFormat implements TimeFormat {
    private static final ZonedDateTime SAMPLE = ZonedDateTime.of(2024, 1, 23, 14, 35, 46, 0, ZoneId.of("UTC"));
    private static final Pattern END_OF_DAY = Pattern.compile("(?<![\\d:])24(?=:00(?!:(?!00)))");
    private static final int EARLIEST_YEAR = 100;

    private final String pattern;
    private final boolean namesZone;
    private final List<java.text.Format> parsers;

    PatternTimeFormat(String pattern, Place place) {
        this.pattern = pattern;
        namesZone = pattern.replaceAll("'[^']*+'", "").contains("z");
        try {
            DateTimeFormatter exact = formatter(new DateTimeFormatterBuilder());
            parsers = List.of(
                    exact.toFormat(),
                    formatter(new DateTimeFormatterBuilder().parseLenient()).toFormat());
            if (localTime(exact.parse(exact.format(SAMPLE))) == null) {
                throw new IllegalArgumentException("it does not give a whole date and time");
            }
        } catch (IllegalArgumentException | DateTimeException wrong) {
            throw new ScriptException(
                    place,
                    "FORMAT '" + pattern + "' cannot be used: " + wrong.getMessage()
                            + ". Write 'epoch_s', 'epoch_ms', 'epoch_us', 'epoch_ns', or a pattern such as 'yyyy-MM-dd HH:mm:ss',"
                            + " in which MM is the month, mm the minute, and hh needs an a for AM or PM");
        }
    }

    @Override
    public long read(CellBytes cell, LocalTimeResolver clock) {
        String text = cell.toString();
        long instant = read(text, local -> local, clock);
        if (instant == UNREADABLE) {
            instant = read(END_OF_DAY.matcher(text).replaceFirst("00"), local -> local.plusDays(1), clock);
        }
        return instant != UNREADABLE
                ? instant
                : read(
                        AmbiguousLocalTimes.withoutLeapSecond(text),
                        local -> local.getSecond() == 59 ? AmbiguousLocalTimes.endOfMinute(local) : null,
                        clock);
    }

    @Override
    public String complaint() {
        return "does not fit FORMAT '" + pattern + "'";
    }

    /** @param meant gives the time that the one in the text stands for, if any */
    private long read(String text, Function<LocalDateTime, @Nullable LocalDateTime> meant, LocalTimeResolver clock) {
        String readable = namesZone ? ZoneAbbreviationOffsets.readable(text) : text;
        for (java.text.Format parser : parsers) {
            var position = new ParsePosition(0);
            if (parser.parseObject(readable, position) instanceof TemporalAccessor fields
                    && position.getIndex() == readable.length()) {
                LocalDateTime written = localTime(fields);
                LocalDateTime local = written == null ? null : meant.apply(written);
                if (local == null || local.getYear() < EARLIEST_YEAR || local.getYear() > 9999) {
                    return UNREADABLE;
                }
                ZoneId zone = ZoneAbbreviationOffsets.zoneOf(text, fields, namesZone, local.getYear(), clock.zone())
                        .orElse(null);
                if (zone == null) {
                    return clock.refuseZone();
                }
                if (!zone.equals(clock.zone())) {
                    return clock.instantOf(local, zone);
                }
                long reading = local.toInstant(ZoneOffset.UTC).toEpochMilli();
                return fields.isSupported(ChronoField.HOUR_OF_DAY) ? clock.instantOf(reading) : clock.startOf(reading);
            }
        }
        return UNREADABLE;
    }

    private DateTimeFormatter formatter(DateTimeFormatterBuilder builder) {
        return builder.parseCaseInsensitive()
                .appendPattern(pattern)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** Null if the fields leave a gap, such as minutes without an hour. Those that are missing at the end are the first. */
    private static @Nullable LocalDateTime localTime(TemporalAccessor fields) {
        LocalDate date = fields.query(TemporalQueries.localDate());
        LocalTime time = fields.query(TemporalQueries.localTime());
        if (date == null
                && time == null
                && fields.isSupported(ChronoField.YEAR)
                && !fields.isSupported(ChronoField.DAY_OF_MONTH)) {
            long month = fields.isSupported(ChronoField.MONTH_OF_YEAR) ? fields.getLong(ChronoField.MONTH_OF_YEAR) : 1;
            long year = fields.getLong(ChronoField.YEAR);
            date = month < 1 || month > 12 || Math.abs(year) > 9999 ? null : LocalDate.of((int) year, (int) month, 1);
        }
        boolean strayTime = time == null
                && Arrays.stream(ChronoField.values())
                        .anyMatch(field -> field.isTimeBased() && fields.isSupported(field));
        return date == null || strayTime ? null : date.atTime(time == null ? LocalTime.MIDNIGHT : time);
    }
}

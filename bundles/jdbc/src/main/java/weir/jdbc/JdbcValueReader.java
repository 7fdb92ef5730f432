package weir.jdbc;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.time.AmbiguousLocalTimes;

/**
 * Makes one declared column's values of the database's texts. A driver's own conversions would round, wrap, or use the machine's zone,
 * and say nothing.
 */
final class JdbcValueReader {
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendPattern("['T'][ ]")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[ ]")
            .optionalStart()
            .parseLenient()
            .appendOffset("+HH:mm:ss", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);
    private static final String EPOCH_SECONDS = "epoch_s";
    private static final String EPOCH_MILLIS = "epoch_ms";
    private static final int MOST_DIGITS = 400;

    private final Endpoint endpoint;
    private final ColumnDefinition.Read column;
    private OptionalLong other = OptionalLong.empty();

    JdbcValueReader(Endpoint endpoint, ColumnDefinition.Read column) {
        this.endpoint = endpoint;
        this.column = column;
        String format = column.format();
        if (format != null
                && !(column.type() == Type.TIMESTAMP
                        && List.of(EPOCH_SECONDS, EPOCH_MILLIS).contains(format))) {
            throw new ScriptException(
                    column.name().place(),
                    "from a database, FORMAT can only be 'epoch_s' or 'epoch_ms', for a time; convert the value in the option query");
        }
    }

    Type type() {
        return column.type();
    }

    /** The database's columns that it reads. */
    List<String> names() {
        return column.from().isEmpty() ? List.of(column.name().text()) : column.from();
    }

    /** The boxed value, unless the text does not fit the type. */
    Optional<Object> read(String text) {
        other = OptionalLong.empty();
        try {
            return Optional.of(
                    switch (column.type().kind()) {
                        case STRING -> text;
                        case BOOLEAN -> truth(text.strip());
                        case BIGINT -> new BigDecimal(text.strip()).longValueExact();
                        case DOUBLE -> real(text.strip());
                        case TIMESTAMP -> time(text.strip());
                        default -> throw new IllegalArgumentException(column.type() + " is not supported here");
                    });
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException unfit) {
            return Optional.empty();
        }
    }

    /** For the text that was just read, if it is a local time that a clock change repeats or skips. */
    Optional<Records.Guess> guess(int row) {
        return other.stream()
                .mapToObj(time -> new Records.Guess(row, column.name().text(), time))
                .findFirst();
    }

    String complaint(String text) {
        return column.name().text() + ": '" + text + "' is not a " + (column.date() ? "DATE" : column.type());
    }

    private static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw new IllegalArgumentException(text);
        };
    }

    private static double real(String text) {
        if (text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity")) {
            return Double.parseDouble(text);
        }
        var exact = new BigDecimal(text);
        double nearest = Double.parseDouble(text);
        if (Double.isInfinite(nearest) || (nearest == 0 && exact.signum() != 0)) {
            throw new ArithmeticException(text);
        }
        return nearest;
    }

    private long time(String text) {
        ZoneId zone = endpoint.zone();
        Instant instant = column.format() == null ? written(text) : counted(text);
        return (column.date()
                        ? LocalDate.ofInstant(instant, zone).atStartOfDay(zone).toInstant()
                        : instant)
                .toEpochMilli();
    }

    private Instant counted(String text) {
        var count = new BigDecimal(text);
        if (Math.abs((long) count.scale()) > MOST_DIGITS) {
            throw new ArithmeticException(text);
        }
        BigDecimal millis = EPOCH_SECONDS.equals(column.format()) ? count.movePointRight(3) : count;
        return Instant.ofEpochMilli(millis.setScale(0, RoundingMode.FLOOR).longValueExact());
    }

    private Instant written(String text) {
        TemporalAccessor time = TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from, LocalDate::from);
        ZoneId zone = endpoint.zone();
        if (time instanceof LocalDate day) {
            return day.atStartOfDay(zone).toInstant();
        }
        if (!(time instanceof LocalDateTime local)) {
            return Instant.from(time);
        }
        long usual = AmbiguousLocalTimes.usualReading(local, zone);
        long second = AmbiguousLocalTimes.otherReading(local, zone);
        other = usual == second || column.date() ? OptionalLong.empty() : OptionalLong.of(second);
        return Instant.ofEpochMilli(usual);
    }
}

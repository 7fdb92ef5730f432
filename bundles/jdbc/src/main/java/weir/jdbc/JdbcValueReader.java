package weir.jdbc;

import java.io.IOException;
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
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.time.AmbiguousLocalTimes;
import weir.api.time.Intervals;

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
    /** For each FORMAT, the power of ten that makes milliseconds of its unit. */
    private static final Map<String, Integer> EPOCHS =
            Map.of("epoch_s", 3, "epoch_ms", 0, "epoch_us", -3, "epoch_ns", -6);

    private static final int MOST_DIGITS = 400;

    private final Endpoint endpoint;
    private final ColumnDefinition.Read column;
    private final @Nullable JdbcDecodedColumn decoded;
    private OptionalLong other = OptionalLong.empty();

    JdbcValueReader(Endpoint endpoint, ColumnDefinition.Read column) {
        this.endpoint = endpoint;
        this.column = column;
        String format = column.format();
        decoded = JdbcDecodedColumn.reads(column.type()) ? new JdbcDecodedColumn(endpoint, column) : null;
        if (format != null && decoded == null && !(column.type() == Type.TIMESTAMP && EPOCHS.containsKey(format))) {
            throw new ScriptException(
                    column.name().place(),
                    "from a database, FORMAT can only be 'epoch_s', 'epoch_ms', 'epoch_us' or 'epoch_ns', for a time; convert the value in the option query");
        }
    }

    /** The database's columns that it reads. */
    List<String> names() {
        return column.from().isEmpty() ? List.of(column.name().text()) : column.from();
    }

    /** The values of some rows. It adds to the flaws and to the guesses. */
    Column read(List<@Nullable String> texts, List<Records.Flaw> flaws, List<Records.Guess> guesses)
            throws IOException {
        var values = new ColumnBuilder(column.type(), texts.size());
        if (decoded != null) {
            decoded.read(texts, values, flaws);
            return values.build();
        }
        for (int row = 0; row < texts.size(); row++) {
            String text = texts.get(row);
            Object value = text == null ? null : read(text).orElse(null);
            values.addValue(value);
            if (text != null && value == null) {
                flaws.add(new Records.Flaw(row, complaint(text), false));
            } else if (text != null && other.isPresent()) {
                guesses.add(new Records.Guess(row, column.name().text(), other.getAsLong()));
            }
        }
        return values.build();
    }

    /** The boxed value, unless the text does not fit the type. */
    private Optional<Object> read(String text) {
        other = OptionalLong.empty();
        try {
            return Optional.of(
                    switch (column.type().kind()) {
                        case STRING -> text;
                        case BOOLEAN -> truth(text.strip());
                        case BIGINT -> new BigDecimal(text.strip()).longValueExact();
                        case DOUBLE -> real(text.strip());
                        case TIMESTAMP -> time(text.strip());
                        case DECIMAL -> ((Type.Decimal) column.type()).exactly(new BigDecimal(text.strip()));
                        case INTERVAL -> Intervals.parse(text).orElseThrow(IllegalArgumentException::new);
                        case BYTES, ARRAY, ROW, MAP -> throw new IllegalStateException("the JSON format reads these");
                    });
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException unfit) {
            return Optional.empty();
        }
    }

    private String complaint(String text) {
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
        BigDecimal millis = count.movePointRight(EPOCHS.getOrDefault(column.format(), 0));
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

package weir.jdbc;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLDataException;
import java.sql.Types;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the values that a database would round or cut without an error. */
final class JdbcValueTruncationCheck {
    private static final String DATA_EXCEPTION = "22000";
    private static final int DIGITS_OF_NANOS = 9;
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,4})?");
    private static final Pattern TIME_OF_DAY = Pattern.compile("\\d++:\\d++(?::\\d++(?:\\.(\\d++))?)?");
    private static final Pattern NOT_ZERO = Pattern.compile("[1-9]");

    private JdbcValueTruncationCheck() {}

    /** @param value for a column of dates, a time has its zone */
    static void check(JdbcColumnMetadata.JdbcColumn jdbcColumn, Object value) throws SQLDataException {
        String cure = value instanceof String text
                ? cureOfText(jdbcColumn, text)
                : value instanceof TemporalAccessor time
                        ? cureOfTime(jdbcColumn, time)
                        : value instanceof Number number ? cureOfNumber(jdbcColumn, number) : "";
        if (!cure.isEmpty()) {
            throw new SQLDataException(
                    "the column " + jdbcColumn.name() + " (" + jdbcColumn.typeName()
                            + ") would not hold the value as it is; " + cure + ", or change the column's type",
                    DATA_EXCEPTION);
        }
    }

    static boolean isDecimal(JdbcColumnMetadata.JdbcColumn jdbcColumn) {
        return jdbcColumn.type() == Types.NUMERIC || jdbcColumn.type() == Types.DECIMAL;
    }

    static boolean isTimeOfDay(JdbcColumnMetadata.JdbcColumn jdbcColumn) {
        return jdbcColumn.type() == Types.TIME || jdbcColumn.type() == Types.TIME_WITH_TIMEZONE;
    }

    /** A finite number as a decimal column holds it. */
    static BigDecimal decimal(JdbcColumnMetadata.JdbcColumn jdbcColumn, double number) {
        return atScale(jdbcColumn, BigDecimal.valueOf(number));
    }

    private static BigDecimal atScale(JdbcColumnMetadata.JdbcColumn jdbcColumn, BigDecimal number) {
        return jdbcColumn.precision() == 0 ? number : number.setScale(jdbcColumn.scale(), RoundingMode.HALF_EVEN);
    }

    private static String cureOfNumber(JdbcColumnMetadata.JdbcColumn jdbcColumn, Number number) {
        if (number instanceof Double real) {
            if (!Double.isFinite(real)) {
                return "";
            }
            if (isDecimal(jdbcColumn)) {
                return decimal(jdbcColumn, real).doubleValue() == real ? "" : roundingTo(jdbcColumn);
            }
            return jdbcColumn.type() != Types.REAL || isReal(real) ? "" : "ROUND it to six digits in all";
        }
        boolean mayRound =
                isDecimal(jdbcColumn) || jdbcColumn.type() == Types.REAL || jdbcColumn.type() == Types.DOUBLE;
        return mayRound ? cureOfDecimal(jdbcColumn, BigDecimal.valueOf(number.longValue())) : "";
    }

    private static String cureOfDecimal(JdbcColumnMetadata.JdbcColumn jdbcColumn, BigDecimal number) {
        if (isDecimal(jdbcColumn)) {
            return atScale(jdbcColumn, number).compareTo(number) == 0 ? "" : roundingTo(jdbcColumn);
        }
        double real = number.doubleValue();
        boolean isDouble = Double.isFinite(real)
                && (BigDecimal.valueOf(real).compareTo(number) == 0 || new BigDecimal(real).compareTo(number) == 0);
        return isDouble && (jdbcColumn.type() != Types.REAL || isReal(real)) ? "" : "ROUND it to fewer digits";
    }

    /** Whether it is one exactly, or reads back with the same digits, as 0.1 does. */
    private static boolean isReal(double number) {
        return (float) number == number || Double.parseDouble(Float.toString((float) number)) == number;
    }

    private static String roundingTo(JdbcColumnMetadata.JdbcColumn jdbcColumn) {
        return "ROUND it to " + jdbcColumn.scale() + " places";
    }

    private static String cureOfTime(JdbcColumnMetadata.JdbcColumn jdbcColumn, TemporalAccessor time) {
        if (time instanceof ZonedDateTime zoned) {
            return zoned.isEqual(zoned.toLocalDate().atStartOfDay(zoned.getZone()))
                    ? ""
                    : "cut it to its day with DATE_TRUNC";
        }
        long unit = (long) Math.pow(10, Math.max(0, DIGITS_OF_NANOS - jdbcColumn.scale()));
        return time.get(ChronoField.NANO_OF_SECOND) % unit == 0 ? "" : "cut it to its second with DATE_TRUNC";
    }

    private static String cureOfText(JdbcColumnMetadata.JdbcColumn jdbcColumn, String text) {
        return switch (jdbcColumn.type()) {
            case Types.VARCHAR, Types.CHAR -> cureOfLength(jdbcColumn, text);
            case Types.NUMERIC, Types.DECIMAL, Types.REAL, Types.DOUBLE ->
                NUMBER.matcher(text.strip()).matches() ? cureOfDecimal(jdbcColumn, new BigDecimal(text.strip())) : "";
            case Types.DATE, Types.TIME, Types.TIME_WITH_TIMEZONE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
                cureOfWrittenTime(jdbcColumn, text);
            default -> jdbcColumn.typeName().equals("interval") ? cureOfWrittenTime(jdbcColumn, text) : "";
        };
    }

    /** SQL drops the spaces beyond a column's length, and cannot tell those at the end of a char(n) from its padding. */
    private static String cureOfLength(JdbcColumnMetadata.JdbcColumn jdbcColumn, String text) {
        int most = jdbcColumn.precision();
        if (most > 0 && text.length() > most && text.codePointCount(0, text.length()) > most) {
            return "shorten it to " + most + " characters";
        }
        boolean losesSpaces =
                jdbcColumn.type() == Types.CHAR && text.endsWith(" ") && text.codePointCount(0, text.length()) < most;
        return losesSpaces ? "TRIM it" : "";
    }

    private static String cureOfWrittenTime(JdbcColumnMetadata.JdbcColumn jdbcColumn, String text) {
        Matcher time = TIME_OF_DAY.matcher(text);
        if (!time.find()) {
            return "";
        }
        String fraction = time.group(1) == null ? "" : time.group(1);
        String dropped = jdbcColumn.type() == Types.DATE
                ? time.group()
                : fraction.substring(Math.min(fraction.length(), jdbcColumn.scale()));
        return NOT_ZERO.matcher(dropped).find() ? "leave out the end of its time" : "";
    }
}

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
final class TruncationCheck {
    private static final String DATA_EXCEPTION = "22000";
    private static final int DIGITS_OF_NANOS = 9;
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,4})?");
    private static final Pattern TIME_OF_DAY = Pattern.compile("\\d++:\\d++(?::\\d++(?:\\.(\\d++))?)?");
    private static final Pattern NOT_ZERO = Pattern.compile("[1-9]");

    private TruncationCheck() {}

    /** @param value for a column of dates, a time has its zone */
    static void check(JdbcColumns.Slot slot, Object value) throws SQLDataException {
        String cure = value instanceof String text
                ? cureOfText(slot, text)
                : value instanceof TemporalAccessor time
                        ? cureOfTime(slot, time)
                        : value instanceof Number number ? cureOfNumber(slot, number) : "";
        if (!cure.isEmpty()) {
            throw new SQLDataException(
                    "the column " + slot.name() + " (" + slot.typeName() + ") would not hold the value as it is; "
                            + cure + ", or change the column's type",
                    DATA_EXCEPTION);
        }
    }

    static boolean isDecimal(JdbcColumns.Slot slot) {
        return slot.type() == Types.NUMERIC || slot.type() == Types.DECIMAL;
    }

    static boolean isTimeOfDay(JdbcColumns.Slot slot) {
        return slot.type() == Types.TIME || slot.type() == Types.TIME_WITH_TIMEZONE;
    }

    /** A finite number as a decimal column holds it. */
    static BigDecimal decimal(JdbcColumns.Slot slot, double number) {
        return atScale(slot, BigDecimal.valueOf(number));
    }

    private static BigDecimal atScale(JdbcColumns.Slot slot, BigDecimal number) {
        return slot.precision() == 0 ? number : number.setScale(slot.scale(), RoundingMode.HALF_EVEN);
    }

    private static String cureOfNumber(JdbcColumns.Slot slot, Number number) {
        if (number instanceof Double real) {
            if (!Double.isFinite(real)) {
                return "";
            }
            if (isDecimal(slot)) {
                return decimal(slot, real).doubleValue() == real ? "" : roundingTo(slot);
            }
            return slot.type() != Types.REAL || isReal(real) ? "" : "ROUND it to six digits in all";
        }
        boolean mayRound = isDecimal(slot) || slot.type() == Types.REAL || slot.type() == Types.DOUBLE;
        return mayRound ? cureOfDecimal(slot, BigDecimal.valueOf(number.longValue())) : "";
    }

    private static String cureOfDecimal(JdbcColumns.Slot slot, BigDecimal number) {
        if (isDecimal(slot)) {
            return atScale(slot, number).compareTo(number) == 0 ? "" : roundingTo(slot);
        }
        double real = number.doubleValue();
        boolean isDouble = Double.isFinite(real)
                && (BigDecimal.valueOf(real).compareTo(number) == 0 || new BigDecimal(real).compareTo(number) == 0);
        return isDouble && (slot.type() != Types.REAL || isReal(real)) ? "" : "ROUND it to fewer digits";
    }

    /** Whether it is one exactly, or reads back with the same digits, as 0.1 does. */
    private static boolean isReal(double number) {
        return (float) number == number || Double.parseDouble(Float.toString((float) number)) == number;
    }

    private static String roundingTo(JdbcColumns.Slot slot) {
        return "ROUND it to " + slot.scale() + " places";
    }

    private static String cureOfTime(JdbcColumns.Slot slot, TemporalAccessor time) {
        if (time instanceof ZonedDateTime zoned) {
            return zoned.isEqual(zoned.toLocalDate().atStartOfDay(zoned.getZone()))
                    ? ""
                    : "cut it to its day with DATE_TRUNC";
        }
        long unit = (long) Math.pow(10, Math.max(0, DIGITS_OF_NANOS - slot.scale()));
        return time.get(ChronoField.NANO_OF_SECOND) % unit == 0 ? "" : "cut it to its second with DATE_TRUNC";
    }

    private static String cureOfText(JdbcColumns.Slot slot, String text) {
        return switch (slot.type()) {
            case Types.VARCHAR, Types.CHAR -> cureOfLength(slot, text);
            case Types.NUMERIC, Types.DECIMAL, Types.REAL, Types.DOUBLE ->
                NUMBER.matcher(text.strip()).matches() ? cureOfDecimal(slot, new BigDecimal(text.strip())) : "";
            case Types.DATE, Types.TIME, Types.TIME_WITH_TIMEZONE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
                cureOfWrittenTime(slot, text);
            default -> "";
        };
    }

    /** SQL drops the spaces beyond a column's length, and cannot tell those at the end of a char(n) from its padding. */
    private static String cureOfLength(JdbcColumns.Slot slot, String text) {
        int most = slot.precision();
        if (most > 0 && text.length() > most && text.codePointCount(0, text.length()) > most) {
            return "shorten it to " + most + " characters";
        }
        boolean losesSpaces =
                slot.type() == Types.CHAR && text.endsWith(" ") && text.codePointCount(0, text.length()) < most;
        return losesSpaces ? "TRIM it" : "";
    }

    private static String cureOfWrittenTime(JdbcColumns.Slot slot, String text) {
        Matcher time = TIME_OF_DAY.matcher(text);
        if (!time.find()) {
            return "";
        }
        String fraction = time.group(1) == null ? "" : time.group(1);
        String dropped = slot.type() == Types.DATE
                ? time.group()
                : fraction.substring(Math.min(fraction.length(), slot.scale()));
        return NOT_ZERO.matcher(dropped).find() ? "leave out the end of its time" : "";
    }
}

package weir.api.time;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A length of time as the user gave it. Days, weeks and months keep their unit, since a calendar gives their length. */
public record TimeAmount(long amount, Unit unit) {
    private static final Pattern FORM = Pattern.compile("\\s*(-?\\d{1,30}(?:\\.\\d{1,30})?)\\s*(\\p{Alpha}*)\\s*");

    /** What an amount counts. */
    public enum Unit {
        /** A step of logical time, written as a number with no unit. */
        TICK(1, "tick"),
        MILLISECOND(1, "millisecond", "ms", "msec", "milli"),
        SECOND(1_000, "second", "s", "sec"),
        MINUTE(60_000, "minute", "m", "min"),
        HOUR(3_600_000, "hour", "h", "hr"),
        DAY(86_400_000, "day", "d"),
        WEEK(7 * 86_400_000L, "week", "w", "wk"),
        MONTH(31 * 86_400_000L, "month", "mo", "mon");

        private final long length;
        private final Pattern spelling;

        Unit(long length, String... spellings) {
            this.length = length;
            // No plural of a single letter: "ms" is not minutes.
            this.spelling = Pattern.compile(
                    Arrays.stream(spellings)
                            .map(word -> word.length() > 1 ? word + "s?" : word)
                            .collect(Collectors.joining("|")),
                    Pattern.CASE_INSENSITIVE);
        }

        /** The unit with this name: singular, plural or short, in any letter case. */
        public static Optional<Unit> named(String word) {
            return Arrays.stream(values())
                    .filter(unit -> unit.spelling.matcher(word).matches())
                    .findFirst();
        }

        public boolean followsCalendar() {
            return this == DAY || this == WEEK || this == MONTH;
        }
    }

    /**
     * Reads {@code 10s}, {@code 1.5 hours} or a bare number of ticks. Empty if the text is none of these, is not a whole
     * number of milliseconds or months, or is longer than any stream.
     */
    public static Optional<TimeAmount> parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            return Optional.empty();
        }
        Optional<TimeAmount> one =
                form.group(2).isEmpty() ? Optional.of(new TimeAmount(1, Unit.TICK)) : one(form.group(2));
        return one.flatMap(
                known -> of(new BigDecimal(form.group(1)).multiply(BigDecimal.valueOf(known.amount)), known.unit));
    }

    /** One of the unit with this name, which may also be a quarter or a year. Those are counted in months. */
    public static Optional<TimeAmount> one(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "quarter", "quarters" -> Optional.of(new TimeAmount(3, Unit.MONTH));
            case "year", "years" -> Optional.of(new TimeAmount(12, Unit.MONTH));
            default -> Unit.named(word).map(unit -> new TimeAmount(1, unit));
        };
    }

    private static Optional<TimeAmount> of(BigDecimal number, Unit unit) {
        BigDecimal length = number.multiply(BigDecimal.valueOf(unit.length));
        if (length.abs().compareTo(BigDecimal.valueOf(EventTime.LIMIT / 2)) > 0 || !isWhole(length)) {
            return Optional.empty();
        }
        if (isWhole(number)) {
            return Optional.of(new TimeAmount(number.longValue(), unit));
        }
        return unit == Unit.MONTH
                ? Optional.empty()
                : Optional.of(new TimeAmount(length.longValue(), Unit.MILLISECOND));
    }

    private static boolean isWhole(BigDecimal number) {
        return number.stripTrailingZeros().scale() <= 0;
    }

    /** In milliseconds, or in ticks. Where no calendar is at hand, a day is 24 hours and a month 31 days. */
    public long length() {
        return amount * unit.length;
    }

    /** Text that {@link #parse} reads back. */
    @Override
    public String toString() {
        return unit == Unit.TICK
                ? Long.toString(amount)
                : amount + " " + unit.name().toLowerCase(Locale.ROOT) + (amount == 1 ? "" : "s");
    }
}

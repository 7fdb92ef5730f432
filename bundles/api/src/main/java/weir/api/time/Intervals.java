package weir.api.time;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values of the type INTERVAL as text. A day is 24 hours. */
public final class Intervals {
    private static final long DAY = 86_400_000;
    private static final Pattern WRITTEN = Pattern.compile(
            "(?:([-+]?\\d{1,12}) days?(?:,? |$))?(?:([-+]?)(\\d{1,13}):([0-5]\\d)(?::([0-5]\\d(?:\\.\\d{1,9})?))?)?");

    private static final Pattern PART = Pattern.compile("\\+?(-?[\\d.]++) ?([a-z]++) ?");
    private static final Pattern SPELLED_OUT = Pattern.compile("(?:" + PART + "){1,8}");

    private Intervals() {}

    /** As PostgreSQL shows the difference of two timestamps: {@code 00:01:30}, {@code 2 days 03:00:00.5}. */
    public static String format(long millis) {
        long days = millis / DAY;
        long rest = Math.abs(millis % DAY);
        String whole = days == 0 ? "" : days + (days == 1 ? " day" : " days");
        if (rest == 0 && days != 0) {
            return whole;
        }
        var text = new StringBuilder(whole).append(days == 0 ? "" : " ").append(millis < 0 ? "-" : "");
        for (long part : new long[] {rest / 3_600_000, rest / 60_000 % 60, rest / 1000 % 60}) {
            text.append(part / 10).append(part % 10).append(':');
        }
        text.setCharAt(text.length() - 1, '.');
        for (long fraction = rest % 1000; fraction != 0; fraction = fraction % 100 * 10) {
            text.append(fraction / 100);
        }
        return text.substring(0, text.length() - (rest % 1000 == 0 ? 1 : 0));
    }

    /** Reads what {@link #format} gives, units as in {@code 1 hour 30 minutes}, and ISO 8601 as in {@code PT1M30S}. It cuts to whole milliseconds. */
    public static OptionalLong parse(String text) {
        String trimmed = text.strip().toLowerCase(Locale.ROOT);
        if (SPELLED_OUT.matcher(trimmed).matches()) {
            return sumOfParts(trimmed);
        }
        Matcher written = WRITTEN.matcher(trimmed);
        try {
            if (trimmed.isEmpty() || !written.matches()) {
                return OptionalLong.of(Duration.parse(trimmed).dividedBy(Duration.ofMillis(1)));
            }
            Duration clock = Duration.ofHours(part(written, 3).longValue())
                    .plusMinutes(part(written, 4).longValue())
                    .plusMillis(part(written, 5).movePointRight(3).longValue());
            Duration days = Duration.ofDays(part(written, 1).longValue());
            return OptionalLong.of(("-".equals(written.group(2)) ? days.minus(clock) : days.plus(clock))
                    .dividedBy(Duration.ofMillis(1)));
        } catch (DateTimeParseException | ArithmeticException noInterval) {
            return OptionalLong.empty();
        }
    }

    private static OptionalLong sumOfParts(String text) {
        long sum = 0;
        for (Matcher part = PART.matcher(text); part.find(); ) {
            TimeAmount amount = TimeAmount.parse(part.group(1) + part.group(2)).orElse(null);
            if (amount == null || amount.unit() == TimeAmount.Unit.MONTH || amount.unit() == TimeAmount.Unit.TICK) {
                return OptionalLong.empty();
            }
            sum += amount.length();
        }
        return OptionalLong.of(sum);
    }

    private static BigDecimal part(Matcher written, int group) {
        return written.group(group) == null ? BigDecimal.ZERO : new BigDecimal(written.group(group));
    }
}

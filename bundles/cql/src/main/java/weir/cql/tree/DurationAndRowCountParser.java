package weir.cql.tree;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.api.time.Intervals;
import weir.api.time.TimeAmount;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Reads numbers and durations. A {@code minus} is the sign before one, if it has any. */
record DurationAndRowCountParser(ScriptSourceText source) {
    private static final Pattern PART = Pattern.compile("\\G\\s*([+-]?[0-9.]+)\\s*(\\p{L}+)\\s*");
    private static final Pattern PLAIN = Pattern.compile("[+-]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})");
    private static final Pattern CLOCK = Pattern.compile("[+-]?\\d++:[\\d:.]++$");

    /** Longer digits are not even parsed as a BigDecimal, which takes quadratic time. */
    private static final int LONGEST_EXACT = 100;

    private static final List<String> UNITS =
            List.of("MILLISECONDS", "SECONDS", "MINUTES", "HOURS", "DAYS", "WEEKS", "MONTHS", "QUARTERS", "YEARS");

    /** A DECIMAL if it is no BIGINT, has no exponent and has at most 38 digits. */
    Term.Literal exactNumber(@Nullable Token minus, Token digits) {
        String text = signed(minus, digits);
        if (text.length() <= LONGEST_EXACT && text.chars().noneMatch(Character::isLetter)) {
            var number = new BigDecimal(text);
            if (Math.max(number.precision(), number.scale()) <= Type.Decimal.MAX_PRECISION
                    && !(isWhole(digits) && number.unscaledValue().bitLength() < Long.SIZE)) {
                return new Term.Literal(number, source.place(minus == null ? digits : minus));
            }
        }
        return number(minus, digits);
    }

    Term.Literal number(@Nullable Token minus, Token digits) {
        String text = signed(minus, digits);
        Place place = source.place(minus == null ? digits : minus);
        if (!isWhole(digits)) {
            double value = Double.parseDouble(text);
            if (Double.isInfinite(value)) {
                throw new ScriptException(place, "this number is too large for a DOUBLE, which ends near 1.8e308");
            }
            return new Term.Literal(value, place);
        }
        try {
            return new Term.Literal(Long.parseLong(text), place);
        } catch (NumberFormatException tooLarge) {
            throw new ScriptException(place, "this number is too large for a BIGINT; end it in e0 to make it a DOUBLE");
        }
    }

    /** A number of rows. */
    long count(Token digits) {
        if (number(null, digits).value() instanceof Long count) {
            return count;
        }
        throw source.error(digits, "a number of rows must be whole");
    }

    Term.Interval duration(CqlParser.AmountContext amount) {
        if (amount.interval() != null) {
            return interval(amount.interval());
        }
        if (amount.rows != null) {
            throw source.error(
                    amount.rows, "expected a unit of time here, such as MINUTES, but found a number of rows");
        }
        return duration(amount.minus, amount.NUMBER().getSymbol(), amount.unit);
    }

    /** With no unit, it is in ticks. */
    Term.Interval duration(@Nullable Token minus, Token digits, @Nullable Token unit) {
        Place place = source.place(minus == null ? digits : minus);
        Name unitName = unit == null ? new Name("ticks", place) : new Name(unit.getText(), source.place(unit));
        return new Term.Interval(amount(signed(minus, digits), unitName, place), place);
    }

    /** In an expression, a text such as "1 day 2 hours" or "1 day 02:00:00" is a sum, whose parts keep their units. */
    Term sumOfIntervals(CqlParser.IntervalContext interval) {
        String text = signed(interval.minus, interval.quantity).strip();
        Place place = source.place(interval.quantity);
        Matcher clock = CLOCK.matcher(text);
        OptionalLong millis = clock.find() ? Intervals.parse(clock.group()) : OptionalLong.empty();
        Matcher part = PART.matcher(millis.isPresent() ? text.substring(0, clock.start()) : text);
        var parts = new ArrayList<TimeAmount>();
        int read = 0;
        while (interval.unit == null && parts.size() < UNITS.size() && part.find()) {
            parts.add(amount(part.group(1), new Name(part.group(2), place), place));
            read = part.end();
        }
        if (interval.unit != null
                || read < part.regionEnd()
                || (millis.isEmpty()
                        && parts.stream().noneMatch(each -> each.unit().followsCalendar()))) {
            return interval(interval);
        }
        millis.ifPresent(length -> parts.add(amount(Long.toString(length), new Name("ms", place), place)));
        return parts.stream()
                .<Term>map(amount -> new Term.Interval(amount, source.place(interval)))
                .reduce((sum, next) -> Term.Call.of("+", source.place(interval), sum, next))
                .orElseThrow();
    }

    Term.Interval interval(CqlParser.IntervalContext interval) {
        Token value = interval.quantity;
        String text = signed(interval.minus, value).strip();
        Place place = source.place(value);
        TimeAmount amount = interval.unit == null
                ? spelledOut(text, place)
                : amount(text, new Name(interval.unit.getText(), source.place(interval.unit)), place);
        return new Term.Interval(amount, source.place(interval));
    }

    /** Reads "5 minutes", or "1 hour 30 minutes". */
    private static TimeAmount spelledOut(String text, Place place) {
        Matcher part = PART.matcher(text);
        TimeAmount total = null;
        while (part.find()) {
            TimeAmount next = amount(part.group(1), new Name(part.group(2), place), place);
            if (total != null && (total.unit().followsCalendar() || next.unit().followsCalendar())) {
                throw new ScriptException(
                        place,
                        "days, weeks and months vary in length, so each needs an INTERVAL of its own; add them with +");
            }
            total = total == null
                    ? next
                    : amount(Long.toString(total.length() + next.length()), new Name("ms", place), place);
            if (part.end() == text.length()) {
                return total;
            }
        }
        throw new ScriptException(
                place, "an interval is a number and a unit, as in INTERVAL '5' MINUTE or INTERVAL '5 minutes'");
    }

    private static TimeAmount amount(String number, Name unit, Place place) {
        if (TimeAmount.one(unit.text()).isEmpty()) {
            throw ScriptException.unknown(unit.place(), "unit", unit.text(), UNITS);
        }
        return TimeAmount.parse(decimal(number, place).toPlainString() + " " + unit.text())
                .orElseThrow(
                        () -> new ScriptException(
                                place,
                                "a duration must be a whole number of milliseconds, ticks or months, and no longer than a stream can last"));
    }

    private static BigDecimal decimal(String number, Place place) {
        if (!PLAIN.matcher(number).matches()) {
            throw new ScriptException(place, "a duration needs a plain number, such as 5 or 1.5");
        }
        return new BigDecimal(number);
    }

    private static String signed(@Nullable Token minus, Token digits) {
        return (minus == null ? "" : "-") + ScriptSourceText.unquoted(digits);
    }

    private static boolean isWhole(Token digits) {
        return digits.getText().chars().allMatch(Character::isDigit);
    }
}

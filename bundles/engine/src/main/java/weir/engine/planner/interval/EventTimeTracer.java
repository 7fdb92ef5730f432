package weir.engine.planner.interval;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.api.time.EventTime;
import weir.api.time.TimeAmount;

/** Follows event times through the functions that compute with them. */
final class EventTimeTracer {
    /** The functions that it knows, and that fail on nothing but an overflow. */
    static final Set<String> SAFE = Set.of("+", "-", "*", "negate", "add_time", "timestampadd", "date", "date_trunc");

    /** By how much the zone's clock changes can make a stretch of the calendar longer or shorter. */
    private final long calendarShift;

    /** The zone's clock changes since 1970, in milliseconds. */
    private final long[] clockChanges;

    EventTimeTracer(ZoneId zone) {
        List<ZoneOffsetTransition> transitions = zone.getRules().getTransitions();
        int[] offsets = transitions.stream()
                .flatMap(change -> Stream.of(change.getOffsetBefore(), change.getOffsetAfter()))
                .mapToInt(ZoneOffset::getTotalSeconds)
                .sorted()
                .toArray();
        calendarShift = offsets.length == 0 ? 0 : 1000L * (offsets[offsets.length - 1] - offsets[0]);
        clockChanges = transitions.stream()
                .filter(change -> change.toEpochSecond() >= 0)
                .mapToLong(change -> change.getDuration().abs().toMillis())
                .distinct()
                .toArray();
    }

    JoinEventTimeLinearForm of(Expression value, Function<String, JoinEventTimeLinearForm> columns) {
        if (value instanceof Expression.Reference column) {
            return columns.apply(column.name());
        }
        if (value instanceof Expression.Literal literal && literal.value() instanceof Number number) {
            return JoinEventTimeLinearForm.between(number.doubleValue(), number.doubleValue());
        }
        if (!(value instanceof Expression.Call call)) {
            return JoinEventTimeLinearForm.UNKNOWN;
        }
        List<Expression> given = call.arguments();
        List<JoinEventTimeLinearForm> terms =
                given.stream().map(part -> of(part, columns)).toList();
        return switch (call.function()) {
            case "+" -> terms.get(0).plus(terms.get(1));
            case "-" -> terms.get(0).minus(terms.get(1));
            case "negate" -> terms.get(0).negated();
            case "*" -> rounded(product(terms.get(0), terms.get(1)), call.type());
            case "/" ->
                isConstant(terms.get(1)) && terms.get(1).low() > 0 && call.type() == Type.DOUBLE
                        ? terms.get(0).over(terms.get(1).low())
                        : JoinEventTimeLinearForm.UNKNOWN;
            case "cast" ->
                (isWhole(given.get(0).type()) && isWhole(call.type()))
                                || TypeCoercion.widens(given.get(0).type(), call.type())
                        ? terms.get(0)
                        : JoinEventTimeLinearForm.UNKNOWN;
            case "coalesce", "ifnull", "greatest", "least" ->
                terms.stream().reduce(JoinEventTimeLinearForm::or).orElseThrow();
            case "add_time" -> terms.get(0).plus(length(terms.get(1), given.get(2)));
            case "timestampadd" -> terms.get(2).plus(length(terms.get(1), given.get(0)));
            case "timestampdiff" -> wholeUnits(terms.get(2).minus(terms.get(1)), given.get(0));
            case "date" -> truncated(terms.get(0), new TimeAmount(1, TimeAmount.Unit.DAY));
            case "date_trunc" ->
                unitOf(given.get(0)).map(unit -> truncated(terms.get(1), unit)).orElse(JoinEventTimeLinearForm.UNKNOWN);
            case "epoch", "unix_timestamp" -> seconds(terms.get(0));
            case "extract", "date_part" ->
                !textOf(given.get(0)).equals("epoch")
                        ? JoinEventTimeLinearForm.UNKNOWN
                        : call.type() == Type.DOUBLE ? terms.get(1).over(1000) : seconds(terms.get(1));
            default -> JoinEventTimeLinearForm.UNKNOWN;
        };
    }

    static boolean isWhole(Type type) {
        return type == Type.BIGINT || type == Type.TIMESTAMP || type == Type.INTERVAL;
    }

    /** How long an amount is when it is added to a time. */
    JoinEventTimeLinearForm length(TimeAmount amount) {
        if (!amount.unit().followsCalendar()) {
            return JoinEventTimeLinearForm.between((double) amount.length(), (double) amount.length());
        }
        double longest = (double) amount.length();
        double shortest = amount.unit() == TimeAmount.Unit.MONTH ? longest / 31 * 28 : longest;
        return JoinEventTimeLinearForm.between(
                Math.min(shortest, longest) - calendarShift, Math.max(shortest, longest) + calendarShift);
    }

    /** How long a window is whose edges follow the wall clock by a step. */
    JoinEventTimeLinearForm lengthOfWindow(TimeAmount range, TimeAmount step) {
        long shift = step.unit().followsCalendar()
                        || Arrays.stream(clockChanges).anyMatch(change -> change % step.length() != 0)
                ? calendarShift
                : 0;
        return length(range).plus(JoinEventTimeLinearForm.between((double) -shift, (double) shift));
    }

    private JoinEventTimeLinearForm length(JoinEventTimeLinearForm count, Expression unit) {
        return unitOf(unit)
                .filter(one -> isConstant(count) && Math.abs(count.low()) * one.length() < EventTime.LIMIT)
                .map(one -> length(new TimeAmount(((long) count.low()) * one.amount(), one.unit())))
                .orElse(JoinEventTimeLinearForm.UNKNOWN);
    }

    private JoinEventTimeLinearForm truncated(JoinEventTimeLinearForm time, TimeAmount unit) {
        double longest = (unit.unit().followsCalendar() ? length(unit) : lengthOfWindow(unit, unit)).high();
        return time.minus(JoinEventTimeLinearForm.between(0, longest - 1));
    }

    /** Months differ too much in length to be a scale. */
    private JoinEventTimeLinearForm wholeUnits(JoinEventTimeLinearForm difference, Expression unit) {
        return unitOf(unit)
                .filter(one -> one.unit() != TimeAmount.Unit.MONTH)
                .map(one -> {
                    double error = length(one).high() - 1;
                    return difference
                            .plus(JoinEventTimeLinearForm.between(-error, error))
                            .over((double) one.length());
                })
                .orElse(JoinEventTimeLinearForm.UNKNOWN);
    }

    private static JoinEventTimeLinearForm seconds(JoinEventTimeLinearForm time) {
        return time.minus(JoinEventTimeLinearForm.between(0, 999)).over(1000);
    }

    private static JoinEventTimeLinearForm product(JoinEventTimeLinearForm one, JoinEventTimeLinearForm other) {
        return isConstant(one) && isConstant(other)
                ? JoinEventTimeLinearForm.between(one.low() * other.low(), one.low() * other.low())
                : JoinEventTimeLinearForm.UNKNOWN;
    }

    private static JoinEventTimeLinearForm rounded(JoinEventTimeLinearForm product, Type type) {
        return type == Type.INTERVAL
                ? JoinEventTimeLinearForm.between(Math.rint(product.low()), Math.rint(product.high()))
                : product;
    }

    private static boolean isConstant(JoinEventTimeLinearForm term) {
        return !term.readsTime() && term.scale() == 1 && term.isExact();
    }

    private static Optional<TimeAmount> unitOf(Expression word) {
        return TimeAmount.one(textOf(word));
    }

    private static String textOf(Expression word) {
        return word instanceof Expression.Literal literal && literal.value() instanceof String text
                ? text.toLowerCase(Locale.ROOT)
                : "";
    }
}

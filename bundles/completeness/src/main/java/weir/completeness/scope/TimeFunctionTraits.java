package weir.completeness.scope;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** What is known of how the stock functions change with time. Every column in an expression here is a time. */
final class TimeFunctionTraits {
    private static final Set<String> SHIFTS = Set.of("add_time", "timestampadd", "+", "-", "cast");
    private static final Set<String> ROUNDINGS = Set.of(
            "date",
            "date_trunc",
            "date_bin",
            "year",
            "isoyear",
            "epoch",
            "unix_timestamp",
            "floor",
            "ceil",
            "ceiling",
            "round",
            "trunc",
            "to_timestamp");
    private static final Set<String> SCALINGS = Set.of("*", "/", "div");
    private static final Set<String> COMPARISONS = Set.of("<", "<=", ">", ">=", "=", "<>", "in");

    /** The parts that come round again, each with the unit within which it stays the same. */
    private static final Map<String, String> CYCLIC = Map.ofEntries(
            Map.entry("quarter", "quarter"),
            Map.entry("month", "month"),
            Map.entry("week", "week"),
            Map.entry("day", "day"),
            Map.entry("dayofmonth", "day"),
            Map.entry("dow", "day"),
            Map.entry("isodow", "day"),
            Map.entry("dayofweek", "day"),
            Map.entry("doy", "day"),
            Map.entry("dayofyear", "day"),
            Map.entry("hour", "hour"),
            Map.entry("minute", "minute"),
            Map.entry("second", "second"));

    /** For each unit from the finest on, the fields of TO_CHAR and of DATE_FORMAT that need it. */
    private static final List<TimeFieldNames> FIELDS = List.of(
            new TimeFieldNames("millisecond", "(?i)MS|US", "[SAnN]"),
            new TimeFieldNames("second", "(?i)SS", "s"),
            new TimeFieldNames("minute", "(?i)MI", "[mB]"),
            new TimeFieldNames("hour", "(?i)HH|AM|PM|OF", "[HhKkazOXxZ]"),
            new TimeFieldNames("day", "(?i)[DIWJ]", "[DdEecFWwYg]"),
            new TimeFieldNames("month", "(?i)[MQ]", "[MLQq]"),
            new TimeFieldNames("year", "", ""));

    /** The formats whose texts sort as their times do. */
    private static final Pattern SORTABLE =
            Pattern.compile("(?i)(yyyy|uuuu)(\\W?MM(\\W?dd(\\W?HH(24)?(\\W?(MI|mm)(\\W?ss)?)?)?)?)?");

    private record TimeFieldNames(String unit, String inTemplate, String inPattern) {}

    private TimeFunctionTraits() {}

    /** Whether it is the time itself, perhaps moved, and so makes no periods. */
    static boolean isInstant(Expression value) {
        return value instanceof Expression.Reference
                || (value instanceof Expression.Call call
                        && isShift(call)
                        && soleTime(call).filter(TimeFunctionTraits::isInstant).isPresent());
    }

    /**
     * Expressions that never come back to an earlier value, such that this one stays the same while they all do. An {@link #isInstant
     * instant} among them means that nothing is known.
     */
    static Stream<Expression> grains(Expression value) {
        if (value.columns().isEmpty()) {
            return Stream.empty();
        }
        if (!(value instanceof Expression.Call call) || rises(value)) {
            return Stream.of(value);
        }
        Expression time = soleTime(call).filter(TimeFunctionTraits::rises).orElse(null);
        if (time != null && isInstant(time) && COMPARISONS.contains(call.name())) {
            return edges(call, time);
        }
        Optional<String> unit = time == null ? Optional.empty() : unitOf(call);
        return time != null && unit.isPresent()
                ? Stream.of(truncated(time, unit.get(), call))
                : call.arguments().stream().flatMap(TimeFunctionTraits::grains);
    }

    /**
     * For a period of a time that is mixed with other columns, as in {@code DATE(COALESCE(ts, sent))}, the same period of each time that
     * can be followed. If other values may move that time, no edge of a period is known, so those just before and after count too.
     */
    static Stream<Expression> overEachTime(Expression value, Predicate<String> followed) {
        if (!(value instanceof Expression.Call call)
                || !(ROUNDINGS.contains(partOf(call)) || unitOf(call).isPresent())) {
            return Stream.empty();
        }
        Expression mixed =
                soleTime(call).filter(time -> time.type() == Type.TIMESTAMP).orElse(null);
        if (mixed == null) {
            return Stream.empty();
        }
        boolean isMoved =
                mixed.parts().stream().anyMatch(part -> part instanceof Expression.Call inner && isShift(inner));
        return mixed.parts().stream()
                .filter(part -> part instanceof Expression.Reference column
                        && column.type() == Type.TIMESTAMP
                        && followed.test(column.name()))
                .flatMap(time -> isMoved ? Stream.of(moved(time, -1), moved(time, 1)) : Stream.of(time))
                .map(time -> new Expression.Call(
                        call.function(),
                        call.arguments().stream()
                                .map(argument -> argument.equals(mixed) ? time : argument)
                                .toList(),
                        call.type()));
    }

    private static Expression moved(Expression time, long millis) {
        return new Expression.Call(
                "timestampadd",
                List.of(
                        new Expression.Literal("millisecond", Type.STRING),
                        new Expression.Literal(millis, Type.BIGINT),
                        time),
                Type.TIMESTAMP);
    }

    /** In the time zone of the call that it stands for. */
    private static Expression truncated(Expression time, String unit, Expression.Call original) {
        var call = new Expression.Call(
                "date_trunc", List.of(new Expression.Literal(unit, Type.STRING), time), Type.TIMESTAMP);
        return original.zone().map(call::inZone).orElse(call);
    }

    /** For each time that it names in a comparison, a condition that holds from that time on. One that it rules out is not named. */
    static Stream<Expression> namedTimes(Expression value) {
        if (!(value instanceof Expression.Call call) || excludes(call)) {
            return Stream.empty();
        }
        Optional<Expression> time = soleTime(call).filter(TimeFunctionTraits::neverRecurs);
        return COMPARISONS.contains(call.name()) && time.isPresent()
                ? edges(call, time.get())
                : call.arguments().stream().flatMap(TimeFunctionTraits::namedTimes);
    }

    /** Whether a condition stays the same from each of its {@link #namedTimes} to the next. */
    static boolean changesOnlyAtNamedTimes(Expression value) {
        if (value.columns().isEmpty()) {
            return true;
        }
        return value instanceof Expression.Call call
                && !excludes(call)
                && ((COMPARISONS.contains(call.name())
                                && soleTime(call)
                                        .filter(time -> rises(time)
                                                && (!call.name().equals("in")
                                                        || time.equals(
                                                                call.arguments().get(0))))
                                        .isPresent())
                        || call.arguments().stream().allMatch(TimeFunctionTraits::changesOnlyAtNamedTimes));
    }

    /** Whether it never comes back to an earlier value. */
    static boolean neverRecurs(Expression value) {
        return rises(value) || isSortableText(value);
    }

    /** Whether it is a condition that only rules out some values. */
    static boolean excludes(Expression value) {
        if (!(value instanceof Expression.Call call)) {
            return false;
        }
        return call.name().equals("<>")
                || (call.name().equals("not")
                        && call.arguments().get(0) instanceof Expression.Call inner
                        && Set.of("=", "in").contains(inner.name()));
    }

    /** The conditions that begin to hold where a comparison with constants changes. */
    private static Stream<Expression> edges(Expression.Call comparison, Expression time) {
        boolean timeFirst = comparison.arguments().get(0).equals(time);
        List<String> tests = switch (comparison.name()) {
            case "<", ">=" -> List.of(timeFirst ? ">=" : ">");
            case ">", "<=" -> List.of(timeFirst ? ">" : ">=");
            default -> List.of(">=", ">");
        };
        return comparison.arguments().stream()
                .filter(argument -> !argument.equals(time))
                .flatMap(bound ->
                        tests.stream().map(test -> new Expression.Call(test, List.of(time, bound), Type.BOOLEAN)));
    }

    /** Whether it never falls as time goes on. */
    private static boolean rises(Expression value) {
        if (!(value instanceof Expression.Call call)) {
            return value instanceof Expression.Reference;
        }
        List<Expression> arguments = call.arguments();
        return soleTime(call).filter(TimeFunctionTraits::rises).isPresent()
                && (isShift(call)
                        || (ROUNDINGS.contains(partOf(call))
                                && call.type() != Type.STRING
                                && !(call.name().equals("date_bin")
                                        && arguments.get(1).columns().isEmpty()))
                        || (SCALINGS.contains(call.name()) && isPositive(arguments.get(1)))
                        || (call.name().equals("timestampdiff")
                                && arguments.get(1).columns().isEmpty()));
    }

    private static boolean isShift(Expression.Call call) {
        List<Expression> arguments = call.arguments();
        return SHIFTS.contains(call.name())
                && (call.type().isNumber() || call.type() == Type.TIMESTAMP || call.type() == Type.INTERVAL)
                && (!call.name().equals("-") || arguments.get(1).columns().isEmpty());
    }

    private static boolean isPositive(Expression value) {
        if (value instanceof Expression.Call call && call.name().equals("cast")) {
            return isPositive(call.arguments().get(0));
        }
        return value instanceof Expression.Literal literal
                && literal.value() instanceof Number number
                && number.doubleValue() > 0;
    }

    private static boolean isSortableText(Expression value) {
        return value instanceof Expression.Call call
                && formatOf(call).filter(SORTABLE.asMatchPredicate()).isPresent()
                && rises(call.arguments().get(0));
    }

    private static Optional<String> unitOf(Expression.Call call) {
        if (call.arguments().stream().noneMatch(argument -> argument.type() == Type.TIMESTAMP)) {
            return Optional.empty();
        }
        boolean template = call.name().equals("to_char");
        return Optional.ofNullable(CYCLIC.get(partOf(call)))
                .or(() -> formatOf(call)
                        .map(format -> format.replaceAll(template ? "\"[^\"]*\"" : "'[^']*'", " "))
                        .flatMap(format -> FIELDS.stream()
                                .filter(fields -> Pattern.compile(template ? fields.inTemplate : fields.inPattern)
                                        .matcher(format)
                                        .find())
                                .findFirst())
                        .map(TimeFieldNames::unit));
    }

    private static Optional<String> formatOf(Expression.Call call) {
        return Set.of("to_char", "date_format").contains(call.name())
                ? textOf(call.arguments().get(1))
                : Optional.empty();
    }

    /** The function's name, or for EXTRACT that of its shorthand. */
    private static String partOf(Expression.Call call) {
        return Set.of("extract", "date_part").contains(call.name())
                ? textOf(call.arguments().get(0)).orElse("").toLowerCase(Locale.ROOT)
                : call.name();
    }

    private static Optional<String> textOf(Expression value) {
        return value instanceof Expression.Literal literal && literal.value() instanceof String text
                ? Optional.of(text)
                : Optional.empty();
    }

    /** Its one argument that is not constant, if there is just one. */
    private static Optional<Expression> soleTime(Expression.Call call) {
        List<Expression> times = call.arguments().stream()
                .filter(argument -> !argument.columns().isEmpty())
                .toList();
        return times.size() == 1 ? Optional.of(times.get(0)) : Optional.empty();
    }
}

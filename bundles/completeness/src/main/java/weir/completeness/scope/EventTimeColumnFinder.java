package weir.completeness.scope;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;

/**
 * The columns from which a stream's event time is read or computed, such as a {@code day} beside {@code ts FROM ('day', 'time')}. How they
 * follow from the time is not known for sure, so their periods only ever widen a scope.
 */
final class EventTimeColumnFinder {
    private static final String PART = "time part";
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern TIME_OF_DAY = Pattern.compile("\\d\\d?:\\d\\d.*");
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private final Expression time;
    private final Schema columns;
    private final Set<String> dates;

    /** Whether the time has two parts, which are then a date and a time of day. */
    private final boolean isPair;

    /** @param sources the columns that are read for the time */
    EventTimeColumnFinder(Scan stream, Expression.Reference time, Set<String> sources, Schema rosterColumns) {
        this.time = time;
        List<Parameters> read = stream.source().list("read", Parameters.class);
        Set<String> headers = read.stream()
                .filter(column -> sources.contains(column.text("name")) && !rosterColumns.has(column.text("name")))
                .flatMap(EventTimeColumnFinder::headersOf)
                .collect(Collectors.toSet());
        List<Parameters> parts = read.stream()
                .filter(column -> time.type() == Type.TIMESTAMP
                        && !column.text("name").equals(time.name())
                        && headersOf(column).anyMatch(headers::contains))
                .toList();
        columns = stream.schema()
                .select(parts.stream().map(column -> column.text("name")).toList());
        dates = parts.stream()
                .filter(column -> column.flag("date"))
                .map(column -> column.text("name"))
                .collect(Collectors.toSet());
        isPair = headers.size() == 2;
    }

    private static Stream<String> headersOf(Parameters column) {
        List<String> from = column.list("from", String.class);
        return (from.isEmpty() ? Stream.of(column.text("name")) : from.stream())
                .map(header -> header.strip().toLowerCase(Locale.ROOT));
    }

    Schema columns() {
        return columns;
    }

    /** With each part in a call, since a bare column would pass for the time itself. */
    Expression marked(Expression value) {
        return value.transform(part -> part instanceof Expression.Reference column && columns.has(column.name())
                ? new Expression.Call(PART, List.of(column), column.type())
                : part);
    }

    /** A period of {@link #marked} parts as one of the time alone: its days where it is known to speak of those, and else its years. */
    TimePeriodExpression overTime(TimePeriodExpression period) {
        Expression value = period.value();
        var parts = new HashSet<>(value.columns());
        parts.retainAll(columns.names());
        if (parts.isEmpty()) {
            return period;
        }
        boolean areDates = dates.containsAll(parts);
        boolean areHalves =
                isPair && parts.stream().allMatch(part -> columns.field(part).type() == Type.STRING);
        if (isPart(value) && (areDates || areHalves)) {
            return new TimePeriodExpression(
                    dateAs(value.type()), TimePeriodExpression.PeriodUse.DATE, period.pinned(), List.of(), List.of());
        }
        if (areDates || (areHalves && comparesWith(DATE, value))) {
            return TimePeriodExpression.of(
                    value.transform(part -> isPart(part) ? dateAs(part.type()) : part),
                    period.use() == TimePeriodExpression.PeriodUse.GROUP
                            ? TimePeriodExpression.PeriodUse.GROUP
                            : TimePeriodExpression.PeriodUse.TEST,
                    null);
        }
        boolean isOfDays = areHalves && comparesWith(TIME_OF_DAY, value);
        Expression unit =
                new Expression.Call("date_trunc", List.of(text(isOfDays ? "day" : "year"), time), Type.TIMESTAMP);
        return new TimePeriodExpression(
                unit, TimePeriodExpression.PeriodUse.GROUP, null, List.of(unit), namedYears(value));
    }

    /** An expression of {@link #marked} parts as one of the time alone. Only a DATE is known to follow from that. */
    Expression datesOverTime(Expression value) {
        return value.transform(part -> !isPart(part)
                ? part
                : dates.containsAll(part.columns())
                        ? dateAs(part.type())
                        : JoinedTableTests.unknown(part.type(), List.of(time)));
    }

    private static boolean isPart(Expression value) {
        return value instanceof Expression.Call call && call.function().equals(PART);
    }

    private Expression dateAs(Type type) {
        return type == Type.STRING
                ? new Expression.Call("to_char", List.of(time, text("YYYY-MM-DD")), type)
                : new Expression.Call("date_trunc", List.of(text("day"), time), type);
    }

    /** Whether it is a condition that tests bare parts, and only against texts of one shape. */
    private static boolean comparesWith(Pattern shape, Expression value) {
        return value.parts().stream().allMatch(part -> {
            if (part instanceof Expression.Literal literal) {
                return literal.value() instanceof String text
                        && shape.matcher(text).matches();
            }
            return part.type() == Type.BOOLEAN || isPart(part) || part instanceof Expression.Reference;
        });
    }

    /** The start and the end of each year that a condition seems to name. */
    private List<Expression> namedYears(Expression value) {
        Expression year = new Expression.Call("year", List.of(time), Type.BIGINT);
        return value.parts().stream()
                .filter(part -> value.type() == Type.BOOLEAN && part instanceof Expression.Literal)
                .flatMap(literal -> YEAR.matcher(literal.toString()).results().limit(1))
                .map(found -> new Expression.Literal(Long.valueOf(found.group()), Type.BIGINT))
                .<Expression>flatMap(named ->
                        Stream.of(">=", ">").map(test -> new Expression.Call(test, List.of(year, named), Type.BOOLEAN)))
                .toList();
    }

    private static Expression text(String value) {
        return new Expression.Literal(value, Type.STRING);
    }
}

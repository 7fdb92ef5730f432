package weir.functions.time;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.INTERVAL;
import static weir.api.data.Type.STRING;
import static weir.api.data.Type.TIMESTAMP;

import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.problem.NameSuggestion;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;

/** The functions that take timestamps apart, and reckon with them. */
public final class TimeFunctions {
    private TimeFunctions() {}

    public static List<StockScalarFunction> definitions() {
        StockScalarFunction extract = StockScalarFunction.of(
                        "extract",
                        "A part of a timestamp, such as its hour.",
                        List.of(Signature.of(BIGINT, STRING, TIMESTAMP)),
                        site -> site.type(1) == INTERVAL
                                ? IntervalFunctions.extract(site)
                                : extract(
                                        site, TimestampField.named(site.text(0)).orElseThrow(), 1))
                .orFor(IntervalFunctions::signaturesOfExtract)
                .objecting(arguments -> arguments.get(1).type() == INTERVAL
                        ? IntervalFunctions.objection(arguments.get(0))
                        : objection(arguments.get(0), "part", TimestampField::named, TimestampField.values()));
        var definitions = new ArrayList<>(List.of(
                extract,
                extract.alias("date_part"),
                StockScalarFunction.byRow(
                        "date_bin",
                        "The start of the stretch of a length that holds a timestamp, counted from an origin.",
                        List.of(Signature.of(TIMESTAMP, INTERVAL, TIMESTAMP, TIMESTAMP)),
                        IntervalFunctions::bin),
                StockScalarFunction.of(
                        "date",
                        "The start of a timestamp's local day.",
                        List.of(Signature.of(TIMESTAMP, TIMESTAMP)),
                        site -> reckon(
                                site,
                                CalendarUnit.DAY,
                                (row, unit, calendar) -> unit.truncate(row.getLong(0), calendar))),
                withUnit(
                        "date_trunc",
                        "The start of the unit of time that holds a timestamp.",
                        Signature.of(TIMESTAMP, STRING, TIMESTAMP),
                        (row, unit, calendar) -> unit.truncate(row.getLong(1), calendar)),
                withUnit(
                        "add_time",
                        "A timestamp plus an amount of a unit.",
                        Signature.of(TIMESTAMP, TIMESTAMP, BIGINT, STRING),
                        (row, unit, calendar) ->
                                TimestampRangeLimits.checked(unit.add(row.getLong(0), row.getLong(1), calendar), row)),
                withUnit(
                        "timestampadd",
                        "An amount of a unit, added to a timestamp.",
                        Signature.of(TIMESTAMP, STRING, BIGINT, TIMESTAMP),
                        (row, unit, calendar) ->
                                TimestampRangeLimits.checked(unit.add(row.getLong(2), row.getLong(1), calendar), row)),
                withUnit(
                        "timestampdiff",
                        "The whole units from one timestamp to another.",
                        Signature.of(BIGINT, STRING, TIMESTAMP, TIMESTAMP),
                        (row, unit, calendar) -> unit.between(row.getLong(1), row.getLong(2), calendar))));
        for (TimestampField part : TimestampField.values()) {
            definitions.add(shorthand(part));
        }
        definitions.add(shorthand(TimestampField.DAY).alias("dayofmonth"));
        definitions.add(shorthand(TimestampField.DOY).alias("dayofyear"));
        definitions.add(shorthand(TimestampField.EPOCH).alias("unix_timestamp"));
        return definitions;
    }

    static Evaluator startOfDay(FunctionCallSite site, Evaluator times) {
        var calendar = new ZonedCalendarArithmetic(site.zone());
        return rows ->
                map((LongColumn) times.evaluate(rows), TIMESTAMP, time -> CalendarUnit.DAY.truncate(time, calendar));
    }

    private static Column map(LongColumn times, Type type, LongUnaryOperator function) {
        var results = new long[times.size()];
        for (int row = 0; row < results.length; row++) {
            results[row] = times.isNull(row) ? 0 : function.applyAsLong(times.get(row));
        }
        return new LongColumn(type, results, times.nulls());
    }

    private static StockScalarFunction shorthand(TimestampField part) {
        return StockScalarFunction.of(
                lowerCase(part), part.help(), List.of(Signature.of(BIGINT, TIMESTAMP)), site -> extract(site, part, 0));
    }

    private static Evaluator extract(FunctionCallSite site, TimestampField part, int argument) {
        var calendar = new ZonedCalendarArithmetic(site.zone());
        return rows -> {
            var times = (LongColumn) site.arguments().get(argument).evaluate(rows);
            var parts = new long[times.size()];
            for (int row = 0; row < parts.length; row++) {
                parts[row] = times.isNull(row) ? 0 : part.of(times.get(row), calendar);
            }
            return new LongColumn(BIGINT, parts, times.nulls());
        };
    }

    /** A function whose one STRING parameter names a unit. */
    private static StockScalarFunction withUnit(
            String name, String help, Signature signature, TimeCalculation calculation) {
        int position = signature.parameters().indexOf(STRING);
        return StockScalarFunction.of(
                        name,
                        help,
                        List.of(signature),
                        site -> reckon(
                                site, CalendarUnit.named(site.text(position)).orElseThrow(), calculation))
                .objecting(arguments ->
                        objection(arguments.get(position), "unit", CalendarUnit::named, CalendarUnit.values()));
    }

    private static Evaluator reckon(FunctionCallSite site, CalendarUnit unit, TimeCalculation calculation) {
        var calendar = new ZonedCalendarArithmetic(site.zone());
        return site.byRow((row, results) -> {
            try {
                results.addLong(calculation.apply(row, unit, calendar));
            } catch (ArithmeticException | DateTimeException outOfRange) {
                throw row.failure(TimestampRangeLimits.EXCEEDED);
            }
        });
    }

    private static Optional<String> objection(
            Expression argument, String what, Function<String, Optional<?>> lookUp, Enum<?>[] valid) {
        Optional<String> word = ConstantArguments.textOf(argument);
        if (word.isEmpty()) {
            return Optional.of("the " + what + " of time must be a constant, such as 'hour'");
        }
        List<String> names = Arrays.stream(valid).map(TimeFunctions::lowerCase).toList();
        return word.filter(typed -> lookUp.apply(typed).isEmpty())
                .map(typed -> "unknown " + what + " of time '" + typed + "'"
                        + NameSuggestion.nearest(typed, names)
                                .map(name -> "; did you mean '" + name + "'?")
                                .orElse("; choose from " + String.join(", ", names)));
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private interface TimeCalculation {
        long apply(ArgumentCursor row, CalendarUnit unit, ZonedCalendarArithmetic calendar);
    }
}

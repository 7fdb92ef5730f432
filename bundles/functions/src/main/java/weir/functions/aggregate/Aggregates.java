package weir.functions.aggregate;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.STRING;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Plugin;
import weir.functions.kernel.Constants;

/** The names and signatures of the aggregates. */
public final class Aggregates {
    private static final Signature REAL = Signature.of(DOUBLE, DOUBLE);

    private Aggregates() {}

    public static List<Plugin> all() {
        return Stream.of(totals(), picks(), statistics())
                .<Plugin>flatMap(List::stream)
                .toList();
    }

    private static List<Stock> totals() {
        var countable = new ArrayList<>(List.of(Signature.of(BIGINT)));
        countable.addAll(Signature.forEachType(type -> Signature.of(BIGINT, type)));
        Stock listing = Stock.of(
                        "string_agg",
                        "The texts in the order of their event times, with a separator or else a comma between them.",
                        List.of(Signature.of(STRING, STRING), Signature.of(STRING, STRING, STRING)),
                        call -> new Listing(separator(call.arguments()).orElseThrow()))
                .requiring(Aggregates::separator, "the separator must be a constant text, such as ', '");
        return List.of(
                Stock.of(
                        "count",
                        "The number of rows, or of values that are not NULL.",
                        List.copyOf(countable),
                        call -> new Count()),
                Stock.of(
                        "sum",
                        "The sum of the values.",
                        List.of(Signature.of(BIGINT, BIGINT), REAL),
                        call -> sum(call, false)),
                Stock.of(
                        "avg",
                        "The mean of the values.",
                        List.of(Signature.of(DOUBLE, BIGINT), REAL),
                        call -> sum(call, true)),
                listing,
                listing.alias("listagg"));
    }

    private static List<Stock> picks() {
        List<Signature> anyType = Signature.forEachType(type -> Signature.of(type, type));
        List<Signature> logical = List.of(Signature.of(BOOLEAN, BOOLEAN));
        Stock all = Stock.of("bool_and", "Whether all the values are true.", logical, call -> extreme(BOOLEAN, false));
        Stock first = Stock.of(
                "first",
                "The value with the earliest event time.",
                anyType,
                call -> new Pick(Pick.Rule.FIRST, call.type()));
        Stock last = Stock.of(
                "last",
                "The value with the latest event time.",
                anyType,
                call -> new Pick(Pick.Rule.LAST, call.type()));
        return List.of(
                Stock.of("min", "The least value.", anyType, call -> extreme(call.type(), false)),
                Stock.of("max", "The greatest value.", anyType, call -> extreme(call.type(), true)),
                pickBy("min_by", "The first argument, from the row with the least second.", Pick.Rule.LEAST),
                pickBy("max_by", "The first argument, from the row with the greatest second.", Pick.Rule.GREATEST),
                Stock.of("bool_or", "Whether any value is true.", logical, call -> extreme(BOOLEAN, true)),
                all,
                all.alias("every"),
                first,
                first.alias("first_value"),
                last,
                last.alias("last_value"));
    }

    private static List<Stock> statistics() {
        List<Signature> pairs = List.of(Signature.of(DOUBLE, DOUBLE, DOUBLE));
        var statistics = new ArrayList<>(List.of(
                spread("stddev", Spread.Statistic.SAMPLE_DEVIATION),
                spread("stddev_samp", Spread.Statistic.SAMPLE_DEVIATION),
                spread("stddev_pop", Spread.Statistic.POPULATION_DEVIATION),
                spread("variance", Spread.Statistic.SAMPLE_VARIANCE),
                spread("var_samp", Spread.Statistic.SAMPLE_VARIANCE),
                spread("var_pop", Spread.Statistic.POPULATION_VARIANCE),
                Stock.of(
                        "median",
                        "The middle value, or the mean of the middle two.",
                        List.of(REAL),
                        call -> new Quantile(0.5)),
                Stock.of(
                                "percentile",
                                "The value at a fraction of the way through the sorted values, interpolated.",
                                pairs,
                                call -> new Quantile(fraction(call.arguments()).orElseThrow()))
                        .requiring(Aggregates::fraction, "the fraction must be a constant from 0 to 1, such as 0.95")));
        for (Regression.Statistic statistic : Regression.Statistic.values()) {
            statistics.add(Stock.of(
                    statistic.name().toLowerCase(Locale.ROOT),
                    statistic.help(),
                    pairs,
                    call -> new Regression(call, statistic)));
        }
        return statistics;
    }

    private static Accumulator sum(Expression.Call call, boolean averages) {
        return call.arguments().get(0).type() == BIGINT ? new WholeSum(call, averages) : new RealSum(call, averages);
    }

    private static Accumulator extreme(Type type, boolean greatest) {
        return type == STRING
                ? new Pick(greatest ? Pick.Rule.GREATEST : Pick.Rule.LEAST, type)
                : new Extreme(type, greatest);
    }

    private static Stock pickBy(String name, String help, Pick.Rule rule) {
        List<Signature> signatures = Arrays.stream(Type.values())
                .flatMap(key -> Signature.forEachType(value -> Signature.of(value, value, key)).stream())
                .toList();
        return Stock.of(
                name,
                help,
                signatures,
                call -> new PickBy(rule, call.type(), call.arguments().get(1).type()));
    }

    private static Stock spread(String name, Spread.Statistic statistic) {
        return Stock.of(name, statistic.help(), List.of(REAL), call -> new Spread(call, statistic));
    }

    private static Optional<Double> fraction(List<Expression> arguments) {
        return Constants.valueOf(arguments.get(1))
                .map(Double.class::cast)
                .filter(fraction -> fraction >= 0 && fraction <= 1);
    }

    private static Optional<String> separator(List<Expression> arguments) {
        return arguments.size() > 1 ? Constants.textOf(arguments.get(1)) : Optional.of(",");
    }
}

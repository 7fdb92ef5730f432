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
import weir.api.function.AggregateFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Plugin;
import weir.functions.kernel.ConstantArguments;

/** The names and signatures of the aggregates. */
public final class AggregateDefinitions {
    private static final Signature REAL = Signature.of(DOUBLE, DOUBLE);

    private AggregateDefinitions() {}

    public static List<Plugin> all() {
        return Stream.of(totals(), picks(), statistics())
                .<Plugin>flatMap(List::stream)
                .toList();
    }

    /** The stock one, whatever replaces it. */
    public static AggregateFunction named(String name) {
        return all().stream()
                .filter(each -> each.describe().name().equals(name))
                .map(AggregateFunction.class::cast)
                .findFirst()
                .orElseThrow();
    }

    private static List<StockAggregateFunction> totals() {
        var countable = new ArrayList<>(List.of(Signature.of(BIGINT)));
        countable.addAll(Signature.forEachType(type -> Signature.of(BIGINT, type)));
        StockAggregateFunction listing = StockAggregateFunction.of(
                        "string_agg",
                        "The texts in the order of their event times, with a separator or else a comma between them.",
                        List.of(Signature.of(STRING, STRING), Signature.of(STRING, STRING, STRING)),
                        call -> new StringAggAccumulator(
                                separator(call.arguments()).orElseThrow()))
                .requiring(AggregateDefinitions::separator, "the separator must be a constant text, such as ', '");
        return List.of(
                StockAggregateFunction.of(
                                "count",
                                "The number of rows, or of values that are not NULL.",
                                List.copyOf(countable),
                                call -> new CountAccumulator())
                        .orOfAnyType(1, type -> Optional.of(BIGINT)),
                StockAggregateFunction.of(
                                "sum",
                                "The sum of the values.",
                                List.of(Signature.of(BIGINT, BIGINT), REAL),
                                call -> sum(call, false))
                        .orOfAnyType(1, AggregateDefinitions::typeOfSum),
                StockAggregateFunction.of(
                                "avg",
                                "The mean of the values.",
                                List.of(Signature.of(DOUBLE, BIGINT), REAL),
                                call -> sum(call, true))
                        .orOfAnyType(1, type -> typeOfSum(type).map(sum -> sum == Type.INTERVAL ? sum : DOUBLE)),
                listing,
                listing.alias("listagg"),
                StockAggregateFunction.of(
                                "array_agg",
                                "The values in the order of their event times, as an array.",
                                Signature.forEachType(type -> Signature.of(Type.array(type), type)),
                                call -> new ArrayAggAccumulator((Type.ArrayOf) call.type()))
                        .orOfAnyType(1, type -> Optional.of(Type.array(type))));
    }

    private static List<StockAggregateFunction> picks() {
        List<Signature> anyType = Signature.forEachType(type -> Signature.of(type, type));
        List<Signature> logical = List.of(Signature.of(BOOLEAN, BOOLEAN));
        StockAggregateFunction all = StockAggregateFunction.of(
                "bool_and", "Whether all the values are true.", logical, call -> extreme(BOOLEAN, false));
        StockAggregateFunction first = StockAggregateFunction.of(
                        "first",
                        "The value with the earliest event time.",
                        anyType,
                        call -> new FirstLastMinMaxAccumulator(FirstLastMinMaxAccumulator.KeepRule.FIRST, call.type()))
                .orOfAnyType(1, Optional::of);
        StockAggregateFunction last = StockAggregateFunction.of(
                        "last",
                        "The value with the latest event time.",
                        anyType,
                        call -> new FirstLastMinMaxAccumulator(FirstLastMinMaxAccumulator.KeepRule.LAST, call.type()))
                .orOfAnyType(1, Optional::of);
        return List.of(
                StockAggregateFunction.of("min", "The least value.", anyType, call -> extreme(call.type(), false))
                        .orOfAnyType(1, Optional::of),
                StockAggregateFunction.of("max", "The greatest value.", anyType, call -> extreme(call.type(), true))
                        .orOfAnyType(1, Optional::of),
                pickBy(
                        "min_by",
                        "The first argument, from the row with the least second.",
                        FirstLastMinMaxAccumulator.KeepRule.LEAST),
                pickBy(
                        "max_by",
                        "The first argument, from the row with the greatest second.",
                        FirstLastMinMaxAccumulator.KeepRule.GREATEST),
                StockAggregateFunction.of(
                        "bool_or", "Whether any value is true.", logical, call -> extreme(BOOLEAN, true)),
                all,
                all.alias("every"),
                first,
                first.alias("first_value"),
                last,
                last.alias("last_value"));
    }

    private static List<StockAggregateFunction> statistics() {
        List<Signature> pairs = List.of(Signature.of(DOUBLE, DOUBLE, DOUBLE));
        var statistics = new ArrayList<>(List.of(
                spread("stddev", VarianceAccumulator.VarianceStatistic.SAMPLE_DEVIATION),
                spread("stddev_samp", VarianceAccumulator.VarianceStatistic.SAMPLE_DEVIATION),
                spread("stddev_pop", VarianceAccumulator.VarianceStatistic.POPULATION_DEVIATION),
                spread("variance", VarianceAccumulator.VarianceStatistic.SAMPLE_VARIANCE),
                spread("var_samp", VarianceAccumulator.VarianceStatistic.SAMPLE_VARIANCE),
                spread("var_pop", VarianceAccumulator.VarianceStatistic.POPULATION_VARIANCE),
                StockAggregateFunction.of(
                        "median",
                        "The middle value, or the mean of the middle two.",
                        List.of(REAL),
                        call -> new ExactQuantileAccumulator(0.5)),
                StockAggregateFunction.of(
                                "percentile",
                                "The value at a fraction of the way through the sorted values, interpolated.",
                                pairs,
                                call -> new ExactQuantileAccumulator(
                                        fraction(call.arguments()).orElseThrow()))
                        .requiring(
                                AggregateDefinitions::fraction,
                                "the fraction must be a constant from 0 to 1, such as 0.95")));
        for (RegressionAccumulator.RegressionStatistic statistic : RegressionAccumulator.RegressionStatistic.values()) {
            statistics.add(StockAggregateFunction.of(
                    statistic.name().toLowerCase(Locale.ROOT),
                    statistic.help(),
                    pairs,
                    call -> new RegressionAccumulator(call, statistic)));
        }
        return statistics;
    }

    private static Optional<Type> typeOfSum(Type type) {
        return type instanceof Type.Decimal decimal
                ? Optional.of(Type.decimal(Type.Decimal.MAX_PRECISION, decimal.scale()))
                : Optional.of(type).filter(Type.INTERVAL::equals);
    }

    private static Accumulator sum(Expression.Call call, boolean averages) {
        Type type = call.arguments().get(0).type();
        if (type instanceof Type.Decimal) {
            return new DecimalSumAccumulator(call, averages);
        }
        return type.isHeldInLongs() ? new LongSumAccumulator(call, averages) : new DoubleSumAccumulator(call, averages);
    }

    private static Accumulator extreme(Type type, boolean greatest) {
        return !(type.isHeldInLongs() || type == DOUBLE || type == BOOLEAN)
                ? new FirstLastMinMaxAccumulator(
                        greatest
                                ? FirstLastMinMaxAccumulator.KeepRule.GREATEST
                                : FirstLastMinMaxAccumulator.KeepRule.LEAST,
                        type)
                : new MinMaxAccumulator(type, greatest);
    }

    private static StockAggregateFunction pickBy(String name, String help, FirstLastMinMaxAccumulator.KeepRule rule) {
        List<Signature> signatures = Arrays.stream(Type.values())
                .flatMap(key -> Signature.forEachType(value -> Signature.of(value, value, key)).stream())
                .toList();
        return StockAggregateFunction.of(
                        name,
                        help,
                        signatures,
                        call -> new MinMaxByAccumulator(
                                rule, call.type(), call.arguments().get(1).type()))
                .orOfAnyType(2, Optional::of);
    }

    private static StockAggregateFunction spread(String name, VarianceAccumulator.VarianceStatistic statistic) {
        return StockAggregateFunction.of(
                name, statistic.help(), List.of(REAL), call -> new VarianceAccumulator(call, statistic));
    }

    private static Optional<Double> fraction(List<Expression> arguments) {
        return ConstantArguments.valueOf(arguments.get(1))
                .map(Double.class::cast)
                .filter(fraction -> fraction >= 0 && fraction <= 1);
    }

    private static Optional<String> separator(List<Expression> arguments) {
        return arguments.size() > 1 ? ConstantArguments.textOf(arguments.get(1)) : Optional.of(",");
    }
}

package weir.functions.aggregate;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.STRING;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.plugin.Plugin;
import weir.functions.kernel.Constants;

/** The names and signatures of the aggregates. */
public final class Aggregates {
    private Aggregates() {}

    public static List<Plugin> all() {
        var countable = new ArrayList<>(List.of(Signature.of(BIGINT)));
        countable.addAll(Signature.forEachType(type -> Signature.of(BIGINT, type)));
        List<Signature> anyType = Signature.forEachType(type -> Signature.of(type, type));
        List<Signature> logical = List.of(Signature.of(BOOLEAN, BOOLEAN));
        Signature real = Signature.of(DOUBLE, DOUBLE);
        return List.of(
                new Stock(
                        "count",
                        "The number of rows, or of values that are not NULL.",
                        List.copyOf(countable),
                        call -> new Count()),
                new Stock(
                        "sum",
                        "The sum of the values.",
                        List.of(Signature.of(BIGINT, BIGINT), real),
                        call -> sum(call, false)),
                new Stock(
                        "avg",
                        "The mean of the values.",
                        List.of(Signature.of(DOUBLE, BIGINT), real),
                        call -> sum(call, true)),
                new Stock("min", "The least value.", anyType, call -> extreme(call.type(), false)),
                new Stock("max", "The greatest value.", anyType, call -> extreme(call.type(), true)),
                new Stock("bool_and", "Whether all the values are true.", logical, call -> extreme(BOOLEAN, false)),
                new Stock("bool_or", "Whether any value is true.", logical, call -> extreme(BOOLEAN, true)),
                new Stock(
                        "first",
                        "The value with the earliest event time.",
                        anyType,
                        call -> new Pick(Pick.Rule.FIRST, call.type())),
                new Stock(
                        "last",
                        "The value with the latest event time.",
                        anyType,
                        call -> new Pick(Pick.Rule.LAST, call.type())),
                spread("stddev", Spread.Statistic.SAMPLE_DEVIATION),
                spread("stddev_samp", Spread.Statistic.SAMPLE_DEVIATION),
                spread("stddev_pop", Spread.Statistic.POPULATION_DEVIATION),
                spread("variance", Spread.Statistic.SAMPLE_VARIANCE),
                spread("var_samp", Spread.Statistic.SAMPLE_VARIANCE),
                spread("var_pop", Spread.Statistic.POPULATION_VARIANCE),
                new Stock(
                        "median",
                        "The middle value, or the mean of the middle two.",
                        List.of(real),
                        call -> new Quantile(0.5)),
                new Percentile());
    }

    private static Accumulator sum(Expression.Call call, boolean averages) {
        return call.arguments().get(0).type() == BIGINT ? new WholeSum(call, averages) : new RealSum(call, averages);
    }

    private static Accumulator extreme(Type type, boolean greatest) {
        return type == STRING
                ? new Pick(greatest ? Pick.Rule.GREATEST : Pick.Rule.LEAST, type)
                : new Extreme(type, greatest);
    }

    private static Stock spread(String name, Spread.Statistic statistic) {
        return new Stock(
                name, statistic.help(), List.of(Signature.of(DOUBLE, DOUBLE)), call -> new Spread(call, statistic));
    }

    private record Stock(
            String name, String help, List<Signature> signatures, Function<Expression.Call, Accumulator> maker)
            implements AggregateFunction {
        @Override
        public Description describe() {
            return Description.of(name, help);
        }

        @Override
        public Accumulator accumulator(List<Expression> arguments, Type result) {
            return maker.apply(new Expression.Call(name, arguments, result));
        }
    }

    private static final class Percentile implements AggregateFunction {
        @Override
        public Description describe() {
            return Description.of(
                    "percentile", "The value at a fraction of the way through the sorted values, interpolated.");
        }

        @Override
        public List<Signature> signatures() {
            return List.of(Signature.of(DOUBLE, DOUBLE, DOUBLE));
        }

        @Override
        public Optional<String> objection(List<Expression> arguments) {
            return fraction(arguments).isPresent()
                    ? Optional.empty()
                    : Optional.of("the fraction must be a constant from 0 to 1, such as 0.95");
        }

        @Override
        public Accumulator accumulator(List<Expression> arguments, Type result) {
            return new Quantile(fraction(arguments).orElseThrow());
        }

        private static Optional<Double> fraction(List<Expression> arguments) {
            return Constants.valueOf(arguments.get(1))
                    .map(Double.class::cast)
                    .filter(fraction -> fraction >= 0 && fraction <= 1);
        }
    }
}

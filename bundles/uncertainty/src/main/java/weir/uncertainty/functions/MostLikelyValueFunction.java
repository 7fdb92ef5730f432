package weir.uncertainty.functions;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Surroundings;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.MixtureComponent;
import weir.uncertainty.worlds.DistributionModeFinder;

/** The most likely of some values that a DOUBLE cannot hold. The first argument is the distribution of the true one's position, from 0. */
public enum MostLikelyValueFunction implements ScalarFunction, InternalUncertaintyFunction {
    PICK;

    public Expression of(Expression encoded, List<Expression> values) {
        return new Expression.Call(
                function(),
                Stream.concat(Stream.of(encoded), values.stream()).toList(),
                values.get(0).type());
    }

    @Override
    public List<Signature> signatures() {
        return Signature.forEachType(
                type -> Signature.of(type, Type.STRING, type).repeatingLast());
    }

    @Override
    public Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
        return rows -> {
            Column distributions = arguments.get(0).evaluate(rows);
            List<LazyArgumentValues> values = LazyArgumentValues.of(arguments.subList(1, arguments.size()), rows);
            var results = new ColumnBuilder(call.type(), rows.size());
            for (int row = 0; row < rows.size(); row++) {
                results.addValue(
                        likeliest(Distribution.decode((String) requireNonNull(distributions.value(row))), values, row));
            }
            return results.build();
        };
    }

    private static @Nullable Object likeliest(Distribution positions, List<LazyArgumentValues> values, int row) {
        var weights = new TreeMap<Object, Double>();
        for (MixtureComponent position : positions.components()) {
            Object value =
                    position.hasValue() ? values.get((int) position.mean()).value(row) : null;
            if (value != null) {
                weights.merge(value, position.weight(), Double::sum);
            }
        }
        return weights.isEmpty() ? null : DistributionModeFinder.highest(weights);
    }
}

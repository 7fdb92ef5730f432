package weir.uncertainty.functions;

import java.util.ArrayList;
import java.util.List;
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
import weir.api.problem.RunException;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.MixtureComponent;

/** Checks the numbers that a declaration takes from a row, and makes a distribution of them. The first argument names what is declared. */
public enum DistributionConstructorFunction implements ScalarFunction, InternalUncertaintyFunction {
    /** 1 with the given probability, and else 0. */
    EXISTENCE,
    /** The position, from 0, of one of the given weights. */
    CHOICE,
    /** Takes a mean, a deviation and a weight for each Gaussian. It is NULL where the value is. */
    GAUSSIANS;

    /** How far from 1 the sum of weights may be, as when thirds are written with six digits. */
    private static final double TOLERANCE = 1e-5;

    public Expression of(String subject, List<Expression> numbers) {
        return new Expression.Call(
                function(),
                Stream.concat(Stream.of(InternalUncertaintyFunction.text(subject)), numbers.stream())
                        .toList(),
                Type.STRING);
    }

    @Override
    public List<Signature> signatures() {
        return List.of(Signature.of(Type.STRING, Type.STRING, Type.DOUBLE).repeatingLast());
    }

    @Override
    public Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
        String subject = InternalUncertaintyFunction.firstText(call);
        return rows -> {
            List<Column> columns = Evaluator.evaluateAll(arguments.subList(1, arguments.size()), rows);
            var distributions = new ColumnBuilder(Type.STRING, rows.size());
            for (int row = 0; row < rows.size(); row++) {
                List<MixtureComponent> components = switch (this) {
                    case EXISTENCE -> existence(subject, number(columns.get(0), row));
                    case CHOICE -> choice(subject, columns, row);
                    case GAUSSIANS -> gaussians(subject, columns, row);
                };
                distributions.addString(
                        components.isEmpty()
                                ? null
                                : normalised(subject, components).encode());
            }
            return distributions.build();
        };
    }

    private static List<MixtureComponent> existence(String subject, @Nullable Double given) {
        if (given == null) {
            throw new RunException(subject + " is NULL for a row; say what that stands for with COALESCE");
        }
        double chance = probability(subject, given);
        return List.of(MixtureComponent.point(1 - chance, 0), MixtureComponent.point(chance, 1));
    }

    private static List<MixtureComponent> choice(String subject, List<Column> weights, int row) {
        var components = new ArrayList<MixtureComponent>();
        for (int index = 0; index < weights.size(); index++) {
            Double weight = number(weights.get(index), row);
            if (weight != null) {
                components.add(MixtureComponent.point(probability("a weight of " + subject, weight), index));
            }
        }
        return components;
    }

    static List<MixtureComponent> gaussians(String subject, List<Column> columns, int row) {
        var components = new ArrayList<MixtureComponent>();
        for (int index = 0; index < columns.size(); index += 3) {
            Double mean = number(columns.get(index), row);
            Double deviation = number(columns.get(index + 1), row);
            Double weight = number(columns.get(index + 2), row);
            if (weight == null) {
                continue;
            }
            if (probability("a weight of " + subject, weight) == 0) {
                components.add(MixtureComponent.point(0, 0));
            } else if (mean == null) {
                return List.of();
            } else if (!Double.isFinite(mean)) {
                throw new RunException(
                        "the mean of " + subject + " is " + mean + "; make it NULL where it is not IS_FINITE");
            } else if (deviation == null || deviation < 0 || !Double.isFinite(deviation * deviation)) {
                throw new RunException("the deviation of " + subject + " is " + (deviation == null ? "NULL" : deviation)
                        + " where its mean is " + mean
                        + ", but must be a finite number from 0 up; mend it with COALESCE or CASE");
            } else {
                components.add(new MixtureComponent(1, weight, mean, deviation * deviation));
            }
        }
        return components;
    }

    private static @Nullable Double number(Column column, int row) {
        return (Double) column.value(row);
    }

    private static double probability(String subject, double number) {
        if (!(number >= 0 && number <= 1)) {
            throw new RunException(subject + " is " + number
                    + " for a row, but must be from 0 to 1; scale it, or bound it with LEAST and GREATEST");
        }
        return number;
    }

    private static Distribution normalised(String subject, List<MixtureComponent> components) {
        double total = MixtureComponent.weightOf(components);
        if (Math.abs(total - 1) > TOLERANCE) {
            throw new RunException("the weights of " + subject + " sum to " + total
                    + " for a row, and not to 1; divide each by their sum");
        }
        return Distribution.exactly(components.stream()
                .map(component -> component.weighing(component.weight() / total))
                .toList());
    }
}

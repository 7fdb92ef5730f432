package weir.uncertainty.worlds;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.TruncatedGaussian;

/**
 * Parts the worlds of one draw into cells, in each of which every comparison has one result. The compared values lie along
 * independent axes, so a cell is an interval on each.
 */
final class PossibleWorldPartitioner implements PossibleWorldCondition.WorldView {
    /** Less than this share of a variance is what rounding left of nothing. */
    private static final double ROUNDING = 1e-12;

    private final ProbabilityQuestion question;
    private final JointVariableOutcome combination;
    private final List<Distribution> distributions;
    private final List<Axis> axes = new ArrayList<>();

    /** A standard Gaussian, the places at which comparisons change, and the interval of the cell at hand. */
    private static final class Axis {
        final JointVariableOutcome.GaussianValue along;
        final NavigableSet<Double> bounds = new TreeSet<>(List.of(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY));
        TruncatedGaussian gaussian = new TruncatedGaussian(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

        Axis(JointVariableOutcome.GaussianValue along) {
            this.along = along;
        }

        double slopeOf(JointVariableOutcome.GaussianValue value) {
            return value.covariance(along) / Math.sqrt(along.variance());
        }

        double zeroOf(JointVariableOutcome.GaussianValue value) {
            return -value.centre / slopeOf(value);
        }
    }

    PossibleWorldPartitioner(
            ProbabilityQuestion question,
            List<LinearCombinationOfVariables> compared,
            JointVariableOutcome combination,
            List<Distribution> distributions) {
        this.question = question;
        this.combination = combination;
        this.distributions = distributions;
        for (LinearCombinationOfVariables linear : compared) {
            JointVariableOutcome.GaussianValue value = computable(linear);
            if (value != null && value.variance() > 0) {
                Axis axis = axisOf(value);
                axis.bounds.add(axis.zeroOf(value));
            }
        }
    }

    /** A comparison that cannot be computed fails only in a world that gets as far as making it. */
    private JointVariableOutcome.@Nullable GaussianValue computable(LinearCombinationOfVariables linear) {
        try {
            return combination.of(linear);
        } catch (RunException thrownAgainIfCompared) {
            return null;
        }
    }

    private Axis axisOf(JointVariableOutcome.GaussianValue value) {
        for (Axis axis : axes) {
            if (axis.slopeOf(value) != 0) {
                return axis;
            }
        }
        axes.add(new Axis(value));
        return axes.get(axes.size() - 1);
    }

    void addTo(ProbabilityQuestionAnswer answer, double weight) {
        visit(0, weight, answer);
    }

    private void visit(int index, double weight, ProbabilityQuestionAnswer answer) {
        if (weight < TruncatedGaussian.LEAST_MASS) {
            return;
        }
        if (index == axes.size()) {
            addCell(weight, answer);
            return;
        }
        Axis axis = axes.get(index);
        double low = Double.NEGATIVE_INFINITY;
        for (double high : axis.bounds.tailSet(low, false)) {
            axis.gaussian = new TruncatedGaussian(low, high);
            visit(index + 1, weight * axis.gaussian.mass(), answer);
            low = high;
        }
    }

    private void addCell(double weight, ProbabilityQuestionAnswer answer) {
        if (!question.exists().holdsIn(this)) {
            answer.addAbsent(weight);
            return;
        }
        JointVariableOutcome.GaussianValue value = question.conditionalValues().stream()
                .filter(conditionalValue -> conditionalValue.guard().holdsIn(this))
                .findFirst()
                .map(conditionalValue -> combination.of(conditionalValue.value()))
                .orElse(null);
        if (value == null) {
            answer.addNull(weight);
            return;
        }
        if (Double.isInfinite(value.centre)) {
            throw JointVariableOutcome.notFinite();
        }
        var gaussians = new ArrayList<TruncatedGaussianSum.ScaledGaussian>();
        double free = value.variance();
        for (Axis axis : axes) {
            double slope = axis.slopeOf(value);
            if (slope != 0) {
                gaussians.add(new TruncatedGaussianSum.ScaledGaussian(slope, axis.gaussian));
                free -= slope * slope;
            }
        }
        answer.add(new TruncatedGaussianSum(
                weight, value.centre, gaussians, free > ROUNDING * value.variance() ? free : 0));
    }

    @Override
    public boolean isSet(int number) {
        return Objects.equals(combination.constants().get(number), 1.0);
    }

    @Override
    public boolean isNull(LinearCombinationOfVariables value) {
        return combination.of(value) == null;
    }

    @Override
    public boolean holds(PossibleWorldCondition.Compare compare) {
        ComparisonWithZero comparison = compare.comparison();
        if ((comparison == ComparisonWithZero.EQUAL || comparison == ComparisonWithZero.UNEQUAL)
                && compare.value().summands().stream()
                        .anyMatch(
                                summand -> distributions.get(summand.variable()).approximate())) {
            throw new RunException(
                    "the distribution of this aggregate is approximate, so it cannot tell the chance of one value; ask for a range, as with BETWEEN 9.5 AND 10.5");
        }
        JointVariableOutcome.GaussianValue value = combination.of(compare.value());
        if (value == null || value.variance() == 0) {
            return value != null && comparison.holdsFor(value.centre);
        }
        Axis axis = axisOf(value);
        return comparison.holdsFor(
                axis.gaussian.low() >= axis.zeroOf(value) ? axis.slopeOf(value) : -axis.slopeOf(value));
    }
}

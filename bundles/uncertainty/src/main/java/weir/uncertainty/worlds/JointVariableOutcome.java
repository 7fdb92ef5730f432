package weir.uncertainty.worlds;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;
import weir.uncertainty.distribution.MixtureComponent;

/** A row with one outcome for each variable, so that each linear value is a point or a Gaussian. */
record JointVariableOutcome(List<MixtureComponent> components, ProbabilityQuestionConstants constants) {
    /** Terms that cancel but for so many units in the last place are a tie, as 3 times a tenth is with 0.3. */
    private static final int TIE = 4;

    /** A centre, plus a multiple of one standard Gaussian for each variable. */
    static final class GaussianValue {
        final double centre;
        final double[] loads;

        GaussianValue(double centre, double[] loads) {
            this.centre = centre;
            this.loads = loads;
        }

        double covariance(GaussianValue other) {
            double sum = 0;
            for (int variable = 0; variable < loads.length; variable++) {
                sum += loads[variable] * other.loads[variable];
            }
            return sum;
        }

        double variance() {
            return covariance(this);
        }
    }

    /** Null where the value is NULL. */
    @Nullable
    GaussianValue of(LinearCombinationOfVariables linear) {
        Double constant = constants.get(linear.constant());
        if (constant == null) {
            return null;
        }
        double centre = 0;
        double largest = 0;
        var loads = new double[components.size()];
        for (LinearCombinationOfVariables.Summand summand : linear.summands()) {
            MixtureComponent component = components.get(summand.variable());
            Double factor = constants.get(summand.factor());
            if (factor == null || !component.hasValue()) {
                return null;
            }
            centre += factor * component.mean();
            largest = Math.max(largest, Math.abs(factor * component.mean()));
            loads[summand.variable()] = factor * Math.sqrt(component.variance());
        }
        if (!Double.isFinite(centre) || constant.isNaN()) {
            throw notFinite();
        }
        double sum = centre + constant;
        return new GaussianValue(Math.abs(sum) <= TIE * Math.ulp(largest) ? 0 : sum, loads);
    }

    static RunException notFinite() {
        return new RunException(
                "an uncertain value meets NaN or an infinite number; leave such rows out with IS_FINITE");
    }
}

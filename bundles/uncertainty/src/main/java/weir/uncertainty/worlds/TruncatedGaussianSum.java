package weir.uncertainty.worlds;

import java.util.List;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.MixtureComponent;
import weir.uncertainty.distribution.TruncatedGaussian;

/**
 * A value in some worlds: a centre, plus multiples of cut Gaussians, plus a whole Gaussian, all independent.
 *
 * @param freeVariance that of the whole Gaussian
 */
record TruncatedGaussianSum(double weight, double centre, List<ScaledGaussian> gaussians, double freeVariance) {
    private static final int MOST_SLICES = 64;

    /** A cut Gaussian, and what it is multiplied by. */
    record ScaledGaussian(double factor, TruncatedGaussian cut) {}

    boolean isPoint() {
        return gaussians.isEmpty() && freeVariance == 0;
    }

    MixtureComponent moments() {
        double mean = centre;
        double variance = freeVariance;
        for (ScaledGaussian gaussian : gaussians) {
            MixtureComponent cut = gaussian.cut.moments();
            mean += gaussian.factor * cut.mean();
            variance += gaussian.factor * gaussian.factor * cut.variance();
        }
        return new MixtureComponent(1, weight, mean, variance);
    }

    /** Outcomes that together have this piece's weight. They are exact only if nothing is cut. */
    List<MixtureComponent> components() {
        Distribution distribution = Distribution.exactly(List.of(new MixtureComponent(1, 1, centre, freeVariance)));
        for (ScaledGaussian gaussian : gaussians) {
            distribution =
                    distribution.plus(gaussian.cut.sliced(gaussian.factor), 1).reduced(MOST_SLICES);
        }
        return distribution.components().stream()
                .map(component -> component.weighing(component.weight() * weight))
                .toList();
    }
}

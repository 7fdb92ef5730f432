package weir.uncertainty.worlds;

import java.util.List;
import weir.uncertainty.distribution.TruncatedGaussian;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.MixtureComponent;

/**
 * A value in some worlds: a centre, plus multiples of cut Gaussians, plus a whole Gaussian, all independent.
 *
 * @param freeVariance that of the whole Gaussian
 */
record PiecewiseValue(double weight, double centre, List<Slope> slopes, double freeVariance) {
    private static final int MOST_SLICES = 64;

    /** A cut Gaussian, and what it is multiplied by. */
    record Slope(double factor, TruncatedGaussian cut) {}

    boolean isPoint() {
        return slopes.isEmpty() && freeVariance == 0;
    }

    MixtureComponent moments() {
        double mean = centre;
        double variance = freeVariance;
        for (Slope slope : slopes) {
            MixtureComponent cut = slope.cut.moments();
            mean += slope.factor * cut.mean();
            variance += slope.factor * slope.factor * cut.variance();
        }
        return new MixtureComponent(1, weight, mean, variance);
    }

    /** Outcomes that together have this piece's weight. They are exact only if nothing is cut. */
    List<MixtureComponent> outcomes() {
        Distribution law = Distribution.exactly(List.of(new MixtureComponent(1, 1, centre, freeVariance)));
        for (Slope slope : slopes) {
            law = law.plus(slope.cut.sliced(slope.factor), 1).reduced(MOST_SLICES);
        }
        return law.outcomes().stream()
                .map(outcome -> outcome.weighing(outcome.weight() * weight))
                .toList();
    }
}

package weir.uncertainty.distribution;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.numbers.gamma.Erfc;

/** A standard Gaussian, given that it lies between two bounds, which may be infinite. */
public record TruncatedGaussian(double low, double high) {
    /** A cut with less mass than this counts as impossible, since its moments would be lost to underflow. */
    public static final double LEAST_MASS = 1e-290;

    /** Under this width, the density is flat enough, and the exact formulas would cancel. */
    private static final double NARROW = 1e-4;

    /** The mass of a slice, as a share of the whole cut's, is at most this. */
    private static final double HEAVIEST_SLICE = 1.0 / 24;

    public static double density(double z) {
        return Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
    }

    /** The chance of lying between the bounds. It keeps its precision far out in either tail. */
    public double mass() {
        return high <= 0 ? above(-high) - above(-low) : above(low) - above(high);
    }

    /** Its {@link #mass}, mean and variance. */
    public MixtureComponent moments() {
        double mass = mass();
        double width = high - low;
        if (width < NARROW) {
            return new MixtureComponent(1, mass, low + width / 2, width * width / 12);
        }
        double mean = (density(low) - density(high)) / mass;
        double variance = 1 + (edge(low, mean) - edge(high, mean)) / mass;
        return new MixtureComponent(1, mass, mean, Math.max(0, variance));
    }

    /** The distribution of {@code slope} times this variable, as a Gaussian for each of some narrow slices. */
    public Distribution sliced(double slope) {
        var slices = new ArrayList<MixtureComponent>();
        double mass = mass();
        slice(mass * HEAVIEST_SLICE, slices);
        return new Distribution(
                slices.stream()
                        .map(slice -> new MixtureComponent(
                                1, slice.weight() / mass, slope * slice.mean(), slope * slope * slice.variance()))
                        .toList(),
                true);
    }

    private void slice(double heaviest, List<MixtureComponent> slices) {
        MixtureComponent whole = moments();
        if (whole.weight() > heaviest && high - low >= NARROW) {
            new TruncatedGaussian(low, whole.mean()).slice(heaviest, slices);
            new TruncatedGaussian(whole.mean(), high).slice(heaviest, slices);
        } else {
            slices.add(whole);
        }
    }

    private static double above(double z) {
        return Erfc.value(z / Math.sqrt(2)) / 2;
    }

    private static double edge(double bound, double mean) {
        return Double.isInfinite(bound) ? 0 : (bound - mean) * density(bound);
    }
}

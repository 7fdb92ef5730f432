package weir.uncertainty.worlds;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import weir.uncertainty.distribution.TruncatedGaussian;

/** Finds the most likely value: the heaviest point if points hold at least half the weight, and else where the density is highest. */
public final class DistributionModeFinder {
    /** Closer than this is a tie, which rounding must not decide. */
    private static final double TIE = 1e-12;

    private static final int MOST_CLIMBS = 32;
    private static final int MOST_STEPS = 2000;

    private DistributionModeFinder() {}

    /** A Gaussian's density, scaled, between two bounds. */
    private record BoundedDensity(double scale, double mean, double deviation, double low, double high) {
        /** The piece is one cut Gaussian or one whole one. */
        static BoundedDensity of(TruncatedGaussianSum piece) {
            if (piece.gaussians().isEmpty()) {
                return new BoundedDensity(
                        piece.weight(),
                        piece.centre(),
                        Math.sqrt(piece.freeVariance()),
                        Double.NEGATIVE_INFINITY,
                        Double.POSITIVE_INFINITY);
            }
            TruncatedGaussianSum.ScaledGaussian gaussian = piece.gaussians().get(0);
            double one = piece.centre() + gaussian.factor() * gaussian.cut().low();
            double other = piece.centre() + gaussian.factor() * gaussian.cut().high();
            return new BoundedDensity(
                    piece.weight() / gaussian.cut().mass(),
                    piece.centre(),
                    Math.abs(gaussian.factor()),
                    Math.min(one, other),
                    Math.max(one, other));
        }

        double at(double value) {
            return scale * TruncatedGaussian.density((value - mean) / deviation) / deviation;
        }
    }

    /** On a tie, the least value. */
    static double of(List<TruncatedGaussianSum> pieces) {
        var points = new TreeMap<Double, Double>();
        var densities = new ArrayList<BoundedDensity>();
        double lead = 0;
        for (TruncatedGaussianSum piece : pieces) {
            if (piece.isPoint()) {
                points.merge(piece.centre() + 0.0, piece.weight(), Double::sum);
            } else {
                densities.add(BoundedDensity.of(piece));
            }
            lead += piece.isPoint() ? piece.weight() : -piece.weight();
        }
        return highest(lead >= 0 ? points : summits(densities));
    }

    /** On a tie, the first. There must be at least one. */
    public static <T> T highest(NavigableMap<T, Double> heights) {
        Map.Entry<T, Double> best = heights.firstEntry();
        for (Map.Entry<T, Double> entry : heights.entrySet()) {
            if (entry.getValue() > best.getValue() * (1 + TIE)) {
                best = entry;
            }
        }
        return best.getKey();
    }

    /** The density is smooth between two bounds that follow each other, so each such stretch is climbed by itself. */
    private static NavigableMap<Double, Double> summits(List<BoundedDensity> densities) {
        double[] bounds = densities.stream()
                .flatMapToDouble(density -> DoubleStream.of(density.low, density.high))
                .sorted()
                .toArray();
        var summits = new TreeMap<Double, Double>();
        summits.put(densities.get(0).mean, 0.0);
        for (int index = 1; index < bounds.length; index++) {
            double low = bounds[index - 1];
            double high = bounds[index];
            // Two roundings of one bound leave a sliver in which the hills of both sides would count.
            if (high - low >= TIE * Math.max(1, Math.min(Math.abs(low), Math.abs(high)))) {
                List<BoundedDensity> present = densities.stream()
                        .filter(density -> density.low <= low && density.high >= high)
                        .toList();
                present.stream()
                        .map(density -> Math.max(low, Math.min(high, density.mean)))
                        .distinct()
                        .map(start -> Map.entry(start, height(present, start)))
                        .sorted(Map.Entry.<Double, Double>comparingByValue().reversed())
                        .limit(MOST_CLIMBS)
                        .map(start -> climb(present, start.getKey(), low, high))
                        .forEach(summit -> summits.merge(summit, height(present, summit), Math::max));
            }
        }
        return summits;
    }

    /** Mean shift, which never goes downhill. */
    private static double climb(List<BoundedDensity> densities, double start, double low, double high) {
        double value = start;
        for (int step = 0; step < MOST_STEPS; step++) {
            double pull = 0;
            double stiffness = 0;
            for (BoundedDensity density : densities) {
                double share = density.at(value) / (density.deviation * density.deviation);
                pull += share * (density.mean - value);
                stiffness += share;
            }
            double next = stiffness == 0 ? value : Math.max(low, Math.min(high, value + pull / stiffness));
            if (Math.abs(next - value) <= Math.ulp(value)) {
                break;
            }
            value = next;
        }
        return value;
    }

    private static double height(List<BoundedDensity> densities, double value) {
        return densities.stream().mapToDouble(density -> density.at(value)).sum();
    }
}

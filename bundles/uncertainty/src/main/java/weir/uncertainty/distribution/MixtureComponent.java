package weir.uncertainty.distribution;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * One way in which a value can turn out: a Gaussian, or with no variance a point.
 *
 * @param rows how many rows have gone into the value, or one of the two constants
 */
public record MixtureComponent(int rows, double weight, double mean, double variance) {
    /** No row exists. */
    public static final int ABSENT = -1;

    /** A row exists, but has no value. */
    public static final int NULL = 0;

    public static MixtureComponent point(double weight, double value) {
        return new MixtureComponent(1, weight, value, 0);
    }

    /** @param rows {@link #ABSENT} or {@link #NULL} */
    public static MixtureComponent without(int rows, double weight) {
        return new MixtureComponent(rows, weight, 0, 0);
    }

    /** One outcome with the weight, the mean and the variance of some together. There must be at least one. */
    public static MixtureComponent pooled(List<MixtureComponent> components) {
        // Measured from the heaviest, a small chance beside a large one is not lost to cancellation.
        MixtureComponent heaviest = Collections.max(components, Comparator.comparingDouble(MixtureComponent::weight));
        double weight = weightOf(components);
        double shift = 0;
        for (MixtureComponent component : components) {
            shift += component.weight * (component.mean - heaviest.mean);
        }
        double mean = heaviest.mean + shift / weight;
        double variance = 0;
        for (MixtureComponent component : components) {
            double distance = component.mean - mean;
            variance += component.weight / weight * (component.variance + distance * distance);
        }
        return new MixtureComponent(components.get(0).rows, weight, mean, variance);
    }

    public static double weightOf(List<MixtureComponent> components) {
        double weight = 0;
        for (MixtureComponent component : components) {
            weight += component.weight;
        }
        return weight;
    }

    public boolean hasValue() {
        return rows > NULL;
    }

    public MixtureComponent weighing(double otherWeight) {
        return new MixtureComponent(rows, otherWeight, mean, variance);
    }

    /** The sum with an independent outcome. Rows are counted up to {@code mostRows}. */
    MixtureComponent plus(MixtureComponent other, int mostRows) {
        int together = rows == ABSENT || other.rows == ABSENT ? Math.max(rows, other.rows) : rows + other.rows;
        return new MixtureComponent(
                Math.min(together, mostRows), weight * other.weight, mean + other.mean, variance + other.variance);
    }
}

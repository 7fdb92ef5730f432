package weir.uncertainty.worlds;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.MixtureComponent;

/** How a question's value is distributed for one row. Its readings are of the worlds in which there is a value, and null if there is none. */
public final class ValueDistribution {
    /** Merged outcomes are bumpy, so their peak is sought through a Gaussian kernel with this share of their variance. */
    private static final double SMOOTHING = 1.0 / 25;

    private final List<PiecewiseValue> pieces = new ArrayList<>();
    private final boolean approximate;
    private double absent;
    private double valueless;

    ValueDistribution(boolean approximate) {
        this.approximate = approximate;
    }

    void add(PiecewiseValue piece) {
        pieces.add(piece);
    }

    void addAbsent(double weight) {
        absent += weight;
    }

    void addNull(double weight) {
        valueless += weight;
    }

    public @Nullable Double mean() {
        return pieces.isEmpty() ? null : pooled().mean();
    }

    public @Nullable Double variance() {
        return pieces.isEmpty() ? null : pooled().variance();
    }

    public @Nullable Double mode() {
        if (pieces.isEmpty()) {
            return null;
        }
        double kernel = approximate ? SMOOTHING * pooled().variance() : 0;
        return ModeFinder.of(
                kernel == 0
                        ? pieces
                        : law().outcomes().stream()
                                .filter(MixtureComponent::hasValue)
                                .map(outcome -> new PiecewiseValue(
                                        outcome.weight(), outcome.mean(), List.of(), outcome.variance() + kernel))
                                .toList());
    }

    /** What the row adds to a sum. */
    public Distribution law() {
        return lawOf(
                pieces.stream().flatMap(piece -> piece.outcomes().stream()).toList(),
                approximate || pieces.stream().anyMatch(piece -> !piece.slopes().isEmpty()));
    }

    /** As {@link #law}, with no more than the right mean and variance. */
    public Distribution moments() {
        return lawOf(pieces.isEmpty() ? List.of() : List.of(pooled()), true);
    }

    private MixtureComponent pooled() {
        return MixtureComponent.pooled(pieces.stream().map(PiecewiseValue::moments).toList());
    }

    private Distribution lawOf(List<MixtureComponent> values, boolean inexact) {
        var outcomes = new ArrayList<>(values);
        outcomes.add(MixtureComponent.without(MixtureComponent.ABSENT, absent));
        outcomes.add(MixtureComponent.without(MixtureComponent.NULL, valueless));
        return new Distribution(outcomes, inexact);
    }
}

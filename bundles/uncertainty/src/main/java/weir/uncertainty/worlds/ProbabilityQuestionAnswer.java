package weir.uncertainty.worlds;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.uncertainty.distribution.Distribution;
import weir.uncertainty.distribution.MixtureComponent;

/** How a question's value is distributed for one row. Its readings are of the worlds in which there is a value, and null if there is none. */
public final class ProbabilityQuestionAnswer {
    /** Merged outcomes are bumpy, so their peak is sought through a Gaussian kernel with this share of their variance. */
    private static final double SMOOTHING = 1.0 / 25;

    private final List<TruncatedGaussianSum> pieces = new ArrayList<>();
    private final boolean approximate;
    private double absent;
    private double valueless;

    ProbabilityQuestionAnswer(boolean approximate) {
        this.approximate = approximate;
    }

    void add(TruncatedGaussianSum piece) {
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
        return DistributionModeFinder.of(
                kernel == 0
                        ? pieces
                        : distribution().components().stream()
                                .filter(MixtureComponent::hasValue)
                                .map(component -> new TruncatedGaussianSum(
                                        component.weight(), component.mean(), List.of(), component.variance() + kernel))
                                .toList());
    }

    /** What the row adds to a sum. */
    public Distribution distribution() {
        return distributionOf(
                pieces.stream().flatMap(piece -> piece.components().stream()).toList(),
                approximate
                        || pieces.stream().anyMatch(piece -> !piece.gaussians().isEmpty()));
    }

    /** As {@link #distribution}, with no more than the right mean and variance. */
    public Distribution moments() {
        return distributionOf(pieces.isEmpty() ? List.of() : List.of(pooled()), true);
    }

    private MixtureComponent pooled() {
        return MixtureComponent.pooled(
                pieces.stream().map(TruncatedGaussianSum::moments).toList());
    }

    private Distribution distributionOf(List<MixtureComponent> values, boolean inexact) {
        var components = new ArrayList<>(values);
        components.add(MixtureComponent.without(MixtureComponent.ABSENT, absent));
        components.add(MixtureComponent.without(MixtureComponent.NULL, valueless));
        return new Distribution(components, inexact);
    }
}

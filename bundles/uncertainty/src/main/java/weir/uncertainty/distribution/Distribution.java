package weir.uncertainty.distribution;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * The distribution of a value. Between steps it travels as text, in a column that no query sees.
 *
 * @param components their weights are positive, and sum to 1
 * @param approximate whether some Gaussians stand for other shapes with the same mean and variance
 */
public record Distribution(List<MixtureComponent> components, boolean approximate) {
    public static final Distribution NULL = exactly(List.of(MixtureComponent.without(MixtureComponent.NULL, 1)));

    /** That of a sum before its first row. */
    static final Distribution ABSENT = exactly(List.of(MixtureComponent.without(MixtureComponent.ABSENT, 1)));

    /** Against all the outcomes that have a value, this share is below what a double can show. */
    private static final double NEGLIGIBLE = 1e-18;

    /** Gaussians whose variance is this many powers of two below that of the whole are merged like points. */
    private static final int NARROWEST = -8;

    private static final int OUTCOME_BYTES = Integer.BYTES + 3 * Double.BYTES;
    /** Spelled out, since sorting by it is most of the work of a sum. */
    private static final Comparator<MixtureComponent> ORDER = (one, other) -> {
        if (one.rows() != other.rows()) {
            return Integer.compare(one.rows(), other.rows());
        }
        int byMean = Double.compare(one.mean(), other.mean());
        return byMean != 0 ? byMean : Double.compare(one.variance(), other.variance());
    };

    public Distribution {
        var possible = new ArrayList<MixtureComponent>(components.size());
        for (MixtureComponent component : components) {
            if (component.weight() > 0) {
                possible.add(component);
            }
        }
        components = Collections.unmodifiableList(possible);
    }

    public static Distribution exactly(List<MixtureComponent> components) {
        return new Distribution(components, false);
    }

    public static Distribution decode(String text) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(text));
        boolean approximate = bytes.get() != 0;
        var components = new ArrayList<MixtureComponent>();
        while (bytes.hasRemaining()) {
            components.add(
                    new MixtureComponent(bytes.getInt(), bytes.getDouble(), bytes.getDouble(), bytes.getDouble()));
        }
        return new Distribution(components, approximate);
    }

    public String encode() {
        ByteBuffer bytes = ByteBuffer.allocate(1 + components.size() * OUTCOME_BYTES);
        bytes.put((byte) (approximate ? 1 : 0));
        for (MixtureComponent component : components) {
            bytes.putInt(component.rows())
                    .putDouble(component.weight())
                    .putDouble(component.mean())
                    .putDouble(component.variance());
        }
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    /** The variance, with 0 in the place of a value that is not there. */
    double spread() {
        return MixtureComponent.pooled(components).variance();
    }

    /** The distribution of the sum with an independent value. Rows are counted up to {@code mostRows}. */
    public Distribution plus(Distribution other, int mostRows) {
        var sums = new ArrayList<MixtureComponent>(components.size() * other.components.size());
        double valued = 0;
        for (MixtureComponent theirs : other.components) {
            for (MixtureComponent mine : components) {
                MixtureComponent sum = mine.plus(theirs, mostRows);
                valued += sum.hasValue() ? sum.weight() : 0;
                sums.add(sum);
            }
        }
        sums.sort(ORDER);
        var distinct = new ArrayList<MixtureComponent>();
        for (MixtureComponent sum : sums) {
            int last = distinct.size() - 1;
            if (last >= 0 && ORDER.compare(distinct.get(last), sum) == 0) {
                distinct.set(last, sum.weighing(distinct.get(last).weight() + sum.weight()));
            } else if (sum.weight() > NEGLIGIBLE * valued) {
                distinct.add(sum);
            }
        }
        return new Distribution(distinct, approximate || other.approximate);
    }

    /** One outcome for each number of rows, which is all that the mean and the variance of a sum or an average need. */
    public Distribution moments() {
        return components.size() == 1 ? this : merged(component -> 0, Double.POSITIVE_INFINITY);
    }

    /** Merges neighbours of like width into about so many outcomes, and keeps the {@link #moments}. */
    public Distribution reduced(int size) {
        if (components.size() <= size) {
            return this;
        }
        double valued = MixtureComponent.weightOf(
                components.stream().filter(MixtureComponent::hasValue).toList());
        int whole = Math.getExponent(spread());
        return merged(
                component -> Math.max(NARROWEST, Math.getExponent(component.variance()) - whole) >> 1, valued / size);
    }

    private Distribution merged(ToIntFunction<MixtureComponent> width, double heaviest) {
        Comparator<MixtureComponent> byClass =
                Comparator.comparingInt(MixtureComponent::rows).thenComparingInt(width);
        var sorted = new ArrayList<>(components);
        sorted.sort(byClass.thenComparing(ORDER));
        var merged = new ArrayList<MixtureComponent>();
        for (int from = 0, to = 0; from < sorted.size(); from = to) {
            double weight = sorted.get(to++).weight();
            while (to < sorted.size()
                    && byClass.compare(sorted.get(from), sorted.get(to)) == 0
                    && weight + sorted.get(to).weight() <= heaviest) {
                weight += sorted.get(to++).weight();
            }
            merged.add(MixtureComponent.pooled(sorted.subList(from, to)));
        }
        return new Distribution(merged, approximate || merged.size() < sorted.size());
    }
}

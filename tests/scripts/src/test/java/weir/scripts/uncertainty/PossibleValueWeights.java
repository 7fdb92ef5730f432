package weir.scripts.uncertainty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The weight of each value that something takes, over the worlds in which it has one. */
final class PossibleValueWeights {
    static final double PRECISION = 1e-9;

    private final Map<Double, Double> weights = new TreeMap<>();

    void add(@Nullable Number value, double weight) {
        if (value != null) {
            weights.merge(value.doubleValue(), weight, Double::sum);
        }
    }

    double weightWhere(DoublePredicate condition) {
        return sumOf(value -> condition.test(value) ? 1 : 0);
    }

    double weight() {
        return sumOf(value -> 1);
    }

    double mean() {
        return sumOf(value -> value) / weight();
    }

    double variance() {
        double mean = mean();
        return sumOf(value -> (value - mean) * (value - mean)) / weight();
    }

    /** The select list whose results {@link #check} takes. */
    static String readings(String value) {
        return "EXPECTED(%1$s), VARIANCE_OF(%1$s), MOST_LIKELY(%1$s)".formatted(value);
    }

    void check(List<?> readings) {
        checkMoments(readings);
        if (readings.get(2) instanceof Number mode) {
            assertThat(weights.get(mode.doubleValue()))
                    .as("the weight of the most likely value")
                    .isCloseTo(Collections.max(weights.values()), within(PRECISION));
        } else {
            assertThat(weights).isEmpty();
        }
    }

    /** Takes an expectation and a variance. */
    void checkMoments(List<?> readings) {
        if (weights.isEmpty()) {
            assertThat(readings).containsOnlyNulls();
        } else {
            assertThat((Double) readings.get(0)).as("expectation").isCloseTo(mean(), within(PRECISION));
            assertThat((Double) readings.get(1)).as("variance").isCloseTo(variance(), within(PRECISION));
        }
    }

    private double sumOf(DoubleUnaryOperator function) {
        return weights.entrySet().stream()
                .mapToDouble(entry -> entry.getValue() * function.applyAsDouble(entry.getKey()))
                .sum();
    }
}

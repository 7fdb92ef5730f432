package weir.sketches;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weir.api.data.Type;
import weir.api.function.Accumulator;

/** Holds each synopsis against exact answers. A bound with a confidence may miss as often as that allows, and no more. */
class SketchBoundsTest {
    private static final int SEEDS = Integer.getInteger("trials", 100);
    private static final int ROWS = 4000;

    @ParameterizedTest
    @EnumSource
    void aDistinctCountIsWithinItsBoundsWhichAreAsNarrowAsStated(SketchMergeOrders order) {
        int misses = 0;
        double squares = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            var call = SketchCall.of(
                    "approx_count_distinct",
                    List.of(Type.BIGINT, Type.DOUBLE, Type.STRING).get(seed % 3),
                    100L);
            long[] numbers = NumberDistribution.of(seed).numbers(seed, ROWS);
            long exact = LongStream.of(numbers).distinct().count();
            Accumulator all = order.of(call, numbers);
            long estimate = (Long) SketchCall.result(all);
            long lower = (Long) call.ask("_lower", all);
            long upper = (Long) call.ask("_upper", all);

            assertThat(estimate)
                    .isBetween(lower, upper)
                    .isEqualTo(SketchCall.result(SketchMergeOrders.ROW_BY_ROW.of(call, numbers)));
            assertThat((double) (upper - lower) / (double) estimate).isLessThan(0.65);
            misses += exact < lower || exact > upper ? 1 : 0;
            squares += Math.pow((double) estimate / (double) exact - 1, 2);
        }
        assertThat(misses).isLessThanOrEqualTo(1 + SEEDS / 200);
        assertThat(Math.sqrt(squares / SEEDS)).isLessThan(0.12);
    }

    @ParameterizedTest
    @EnumSource
    void aQuantileIsWithinItsRankErrorAndItsBounds(SketchMergeOrders order) {
        int misses = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            int rank = 1 + new SplittableRandom(-seed).nextInt(ROWS);
            double fraction = (double) rank / ROWS;
            var call = SketchCall.of("approx_quantile", Type.DOUBLE, fraction, 100L);
            long[] numbers = NumberDistribution.of(seed).numbers(seed, ROWS);
            Accumulator all = order.of(call, numbers);
            double estimate = (Double) SketchCall.result(all);
            double error = (Double) call.ask("_error", all);
            double below = (double) LongStream.of(numbers)
                            .filter(number -> (double) number < estimate)
                            .count()
                    / ROWS;
            double upTo = (double) LongStream.of(numbers)
                            .filter(number -> (double) number <= estimate)
                            .count()
                    / ROWS;
            Arrays.sort(numbers);
            double exact = (double) numbers[rank - 1];

            assertThat(error).isPositive().isLessThan(0.08);
            assertThat(upTo).as("it is one of the values").isGreaterThan(below);
            boolean rankHolds = below - error <= fraction && fraction <= upTo + error;
            boolean boundsHold = (Double) call.ask("_lower", all) <= exact && exact <= (Double) call.ask("_upper", all);
            misses += rankHolds && boundsHold ? 0 : 1;
        }
        assertThat(misses).isLessThanOrEqualTo(SEEDS / 100);
    }

    @ParameterizedTest
    @EnumSource
    void noCountIsTooHighOrMoreThanTheErrorTooLow(SketchMergeOrders order) {
        var call = SketchCall.of("approx_top_k", Type.BIGINT, 10L, 48L);
        for (int seed = 0; seed < SEEDS / 4; seed++) {
            long[] numbers = NumberDistribution.of(seed).numbers(seed, ROWS);
            Map<Long, Long> exact =
                    new HashMap<>(LongStream.of(numbers).boxed().collect(groupingBy(number -> number, counting())));
            Accumulator all = order.of(call, numbers);
            List<Long> items = numbersIn(SketchCall.result(all));
            List<Long> counts = numbersIn(call.ask("_counts", all));
            long error = (Long) call.ask("_error", all);

            assertThat(error).isPositive().isLessThanOrEqualTo(2 * ROWS / 48);
            assertThat(counts.stream().map(count -> -count).toList())
                    .hasSameSizeAs(items)
                    .isSorted();
            for (int place = 0; place < items.size(); place++) {
                assertThat(exact.remove(items.get(place))).isBetween(counts.get(place), counts.get(place) + error);
            }
            long mostUnlisted = error + (items.size() == 10 ? counts.get(9) : 0);
            assertThat(exact.values()).allMatch(count -> count <= mostUnlisted);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aShareOfASampleIsWithinItsErrorEvenAmongEqualRows(SketchMergeOrders order) {
        var call = SketchCall.of("reservoir_sample", Type.BIGINT, 100L);
        int misses = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            long[] bits = new SplittableRandom(seed).longs(ROWS, 0, 2).toArray();
            if (seed % 2 == 0) {
                Arrays.sort(bits);
            }
            Accumulator all = order.of(call, bits);
            List<Long> sample = numbersIn(SketchCall.result(all));
            double error = (Double) call.ask("_error", all);
            double share = sample.stream().mapToLong(Long::longValue).average().orElseThrow();

            assertThat(sample).hasSize(100);
            assertThat(error).isLessThan(0.17);
            misses += Math.abs(share - LongStream.of(bits).average().orElseThrow()) > error ? 1 : 0;
        }
        assertThat(misses).isLessThanOrEqualTo(SEEDS / 100);
    }

    @ParameterizedTest
    @EnumSource
    void everyRowIsAsLikelyToBeDrawn(SketchMergeOrders order) {
        var call = SketchCall.of("reservoir_sample", Type.BIGINT, 4L);
        var drawn = new int[40];
        for (long trial = 0; trial < 500; trial++) {
            long[] numbers = LongStream.range(40 * trial, 40 * trial + 40).toArray();
            List<Long> sample = numbersIn(SketchCall.result(order.of(call, numbers)));

            assertThat(sample).hasSize(4).doesNotHaveDuplicates().isSorted();
            sample.forEach(number -> drawn[(int) (number % 40)]++);
        }
        double chiSquared = IntStream.of(drawn)
                .mapToDouble(count -> Math.pow(count - 50, 2) / 50)
                .sum();
        assertThat(chiSquared)
                .as("the 99.9th percentile for 39 degrees of freedom")
                .isLessThan(72.1);
    }

    @ParameterizedTest
    @EnumSource
    void upToItsSizeEachIsExact(SketchMergeOrders order) {
        long[] numbers = LongStream.range(0, 48).map(row -> row * 29 % 48).toArray();
        var distinct = SketchCall.of("approx_count_distinct", Type.BIGINT, 48L);
        var quantile = SketchCall.of("approx_quantile", Type.DOUBLE, 0.25, 48L);
        var top = SketchCall.of("approx_top_k", Type.BIGINT, 48L, 48L);
        var sample = SketchCall.of("reservoir_sample", Type.BIGINT, 48L);

        for (String suffix : List.of("", "_lower", "_upper")) {
            assertThat(distinct.ask(suffix, order.of(distinct, numbers))).isEqualTo(48L);
            assertThat(quantile.ask(suffix, order.of(quantile, numbers))).isEqualTo(11.0);
        }
        assertThat(numbersIn(top.ask("_counts", order.of(top, numbers))))
                .hasSize(48)
                .containsOnly(1L);
        assertThat(numbersIn(SketchCall.result(order.of(sample, numbers))))
                .isEqualTo(LongStream.of(numbers).boxed().toList());
        assertThat(sample.ask("_error", order.of(sample, numbers))).isEqualTo(0.0);
    }

    private static List<Long> numbersIn(Object list) {
        return list.equals("")
                ? List.of()
                : Stream.of(((String) list).split(",")).map(Long::valueOf).toList();
    }
}

package weir.functions.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.InvertibleAccumulator;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Holds sums whose values come and go against exact arithmetic on the values that stand. */
class InvertibleSumTest {
    private static final Expression.Call CALL = new Expression.Call("sum", List.of(), Type.DOUBLE);

    private final Random random = new Random(7);

    @Test
    void aSumOfDoublesIsTheExactOneRounded() {
        for (int spread : new int[] {1, 40, 120, 800}) {
            check(
                    new DoubleSumAccumulator(CALL, false),
                    Type.DOUBLE,
                    // Few bits make ties, which the least parts decide.
                    () -> Math.scalb(
                            random.nextBoolean() ? random.nextGaussian() : random.nextInt(-2, 3),
                            random.nextInt(-spread, spread)),
                    InvertibleSumTest::roundedSum);
        }
    }

    @Test
    void infinitiesAndHugeValuesLeaveNoTrace() {
        List<Double> odd = List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0x1p1000, -0x1p1000);
        check(
                new DoubleSumAccumulator(CALL, false),
                Type.DOUBLE,
                () -> random.nextInt(6) == 0 ? odd.get(random.nextInt(odd.size())) : random.nextGaussian(),
                values -> values.stream()
                        .filter(value -> !Double.isFinite(value))
                        .reduce(Double::sum)
                        .orElseGet(() -> roundedSum(values)));
    }

    @Test
    void aMeanOfWholeNumbersIsRightHoweverOftenItsSumWraps() {
        List<Long> ends = List.of(Long.MIN_VALUE, Long.MAX_VALUE, -1L, 1L);
        check(
                new LongSumAccumulator(CALL, true),
                Type.BIGINT,
                () -> ends.get(random.nextInt(ends.size())),
                values -> new BigDecimal(
                                values.stream().map(BigInteger::valueOf).reduce(BigInteger.ZERO, BigInteger::add))
                        .divide(BigDecimal.valueOf(values.size()), MathContext.DECIMAL128)
                        .doubleValue());
    }

    private static double roundedSum(List<Double> values) {
        return Double.parseDouble(values.stream()
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .toString());
    }

    private <T> void check(Accumulator kind, Type type, Supplier<T> values, Function<List<T>, Double> expected) {
        InvertibleAccumulator sum = kind.invertible().orElseThrow();
        var standing = new ArrayList<T>();
        for (int step = 0; step < 3000; step++) {
            boolean leaves = random.nextInt(12) < standing.size();
            T value = leaves ? standing.remove(random.nextInt(standing.size())) : values.get();
            if (!leaves) {
                standing.add(value);
            }
            sum.reserve(2);
            var row = new Batch(List.of(Column.of(type, List.of(value))), new long[1], new boolean[] {leaves});
            Column found =
                    sum.change(new int[] {1}, row, new int[] {1}, new int[] {1}).of(new int[] {0});
            assertThat(found.value(0))
                    .as("%s", standing)
                    .isEqualTo(standing.isEmpty() ? null : expected.apply(standing));
            if (step % 7 == 0) {
                sum.retain(new int[] {0, 1});
                var out = new StateWriter();
                sum.save(out);
                sum = kind.invertible().orElseThrow();
                sum.restore(new StateReader(out.toBytes(), 2));
            }
        }
    }
}

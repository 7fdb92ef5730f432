package weir.sketches;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.problem.RunException;

class SketchContractTest {
    static Stream<SketchCall> calls() {
        return Stream.of(
                SketchCall.of("approx_count_distinct", Type.STRING, 16L),
                SketchCall.of("approx_quantile", Type.DOUBLE, 0.3, 16L),
                SketchCall.of("approx_top_k", Type.STRING, 6L, 6L),
                SketchCall.of("approx_top_k", Type.BIGINT, 10L, 1500L),
                SketchCall.of("reservoir_sample", Type.STRING, 8L));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void splitsRestoresAndResultsLeaveNoTrace(SketchCall call) {
        for (int seed = 0; seed < 10; seed++) {
            var random = new SplittableRandom(seed);
            long[] numbers = NumberDistribution.of(seed).numbers(seed, 6000);
            Accumulator shaken = call.start();
            for (int from = 0, to; from < numbers.length; from = to) {
                to = Math.min(numbers.length, from + 1 + random.nextInt(600));
                call.add(shaken, Arrays.copyOfRange(numbers, from, to));
                assertThat(SketchCall.result(shaken)).isNotNull();
                shaken = random.nextBoolean() ? call.restored(SketchCall.saved(shaken)) : shaken;
            }

            assertThat(SketchCall.saved(shaken)).isEqualTo(SketchCall.saved(call.add(call.start(), numbers)));
        }
    }

    @ParameterizedTest
    @MethodSource("calls")
    void mergingIntoAnEmptyGroupMakesACopyThatSharesNothing(SketchCall call) {
        long[] more = NumberDistribution.UNIFORM.numbers(2, 3000);
        Accumulator source = call.add(call.start(), NumberDistribution.SKEWED.numbers(1, 9000));
        byte[] before = SketchCall.saved(source);
        Accumulator copy = call.start();
        copy.merge(0, source, 0);
        copy.merge(0, call.start(), 0);
        assertThat(SketchCall.saved(copy)).isEqualTo(before);

        call.add(copy, more).merge(0, source, 0);

        assertThat(SketchCall.saved(source)).isEqualTo(before);
        call.add(source, more).merge(0, call.restored(before), 0);
        assertThat(SketchCall.saved(source)).isEqualTo(SketchCall.saved(copy));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void aClearedGroupKeepsNothing(SketchCall call) {
        Accumulator cleared = call.add(call.start(), NumberDistribution.UNIFORM.numbers(1, 1000));
        assertThat(cleared.footprint()).isGreaterThan(call.start().footprint());

        cleared.clear(0);

        assertThat(cleared.footprint()).isEqualTo(call.start().footprint());
        assertThat(SketchCall.saved(cleared)).isEqualTo(SketchCall.saved(call.start()));
    }

    @Test
    void stateOfAnotherLayoutIsRefused() {
        var call = SketchCall.of("approx_count_distinct", Type.BIGINT);
        byte[] state = SketchCall.saved(call.start());
        state[Integer.BYTES - 1]++;

        assertThatThrownBy(() -> call.restored(state))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("layout 2");
    }
}

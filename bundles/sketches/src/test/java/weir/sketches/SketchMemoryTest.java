package weir.sketches;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.api.data.Type;
import weir.api.function.Accumulator;

/** The system property {@code values} says how many different values each aggregate gets. */
class SketchMemoryTest {
    private static final long VALUES = Long.getLong("values", 200_000);
    private static final int BATCH = 2000;

    /** A prime, so that its multiples visit every remainder once. */
    private static final long STRIDE = 1_000_000_007;

    static Stream<SketchCall> calls() {
        return Stream.of(
                SketchCall.of("approx_count_distinct", Type.BIGINT),
                SketchCall.of("approx_quantile", Type.DOUBLE, 0.5),
                SketchCall.of("approx_top_k", Type.BIGINT),
                SketchCall.of("reservoir_sample", Type.BIGINT));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void theStateStaysBelowAFixedSize(SketchCall call) {
        Accumulator accumulator = call.start();
        long mostHeap = 0;
        long mostSaved = 0;
        for (long done = 0, report = 100_000; done < VALUES; ) {
            call.add(
                    accumulator,
                    LongStream.range(done, done + BATCH)
                            .map(row -> row * STRIDE % VALUES)
                            .toArray());
            done += BATCH;
            mostHeap = Math.max(mostHeap, accumulator.footprint());
            mostSaved = Math.max(mostSaved, SketchCall.saved(accumulator).length);
            if (done == report && Long.getLong("values") != null) {
                System.out.printf(
                        "%s, %d values: at most %d bytes of heap and %d saved%n",
                        call.name(), done, mostHeap, mostSaved);
                report *= 10;
            }
        }

        assertThat(mostSaved).isBetween(1000L, 33_000L);
        assertThat(mostHeap).isBetween(mostSaved, 64_000L);
    }
}

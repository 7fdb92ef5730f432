package weir.engine.runtime.load;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.load.Shedder;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.Span;

class StreamSheddingStateTest {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final List<Long> counted = new ArrayList<>();

    @Test
    void theFirstQueryToReachARowDecidesForAllAndTheRowIsCountedOnce() {
        var random = new Random(1);
        var decided = new HashMap<Long, Double>();
        StreamSheddingState load = withReader();
        for (int piece = 0; piece < 300; piece++) {
            long first = random.nextInt(9000);
            long[] numbers =
                    LongStream.range(first, first + 1 + random.nextInt(100)).toArray();
            double[] chances = random.doubles(numbers.length)
                    .map(draw -> draw < 0.5 ? Shedder.DROP : 0.5)
                    .toArray();
            double[] expected = IntStream.range(0, numbers.length)
                    .mapToDouble(row -> decided.computeIfAbsent(numbers[row], open -> chances[row]))
                    .toArray();

            assertThat(agree(load, numbers, chances)).containsExactly(expected);
            if (piece % 50 == 0) {
                var out = new StateWriter();
                load.save(out);
                load = withReader();
                assertThat(load.restore(new StateReader(out.toBytes(), 2))).isEqualTo(counted.size());
            }
        }
        List<Long> shed = decided.keySet().stream()
                .filter(number -> requireNonNull(decided.get(number)) == Shedder.DROP)
                .sorted()
                .toList();
        assertThat(counted.stream().sorted().toList()).isEqualTo(shed);
        assertThat(load.keptWithin(100, 8500))
                .isEqualTo(8400
                        - shed.stream()
                                .filter(number -> number >= 100 && number < 8500)
                                .count());
    }

    @Test
    void aNewShedderBeginsWithTheRowsThatNoReaderHasHad() {
        StreamSheddingState load = withReader();
        var ahead = new InputLoadGauge(load, true);
        ahead.join(InputLoadGauge.BacklogStatus.NONE);
        ahead.moveTo(2);
        load.hold();
        load.release();

        assertThat(agree(load, new long[] {0, 1, 2}, new double[3])).containsExactly(1, 1, Shedder.DROP);
    }

    @ParameterizedTest
    @CsvSource({"true, 400, 0", "true, 750, 0.5", "true, 5000, 0.999", "false, 5000, 0"})
    void theShareToDropRisesFromHalfOfTheLimitOnALiveStream(boolean live, long waitedSeconds, double share) {
        var gauge = new InputLoadGauge(withReader(), live);
        gauge.took(1, 0, System.nanoTime() - waitedSeconds * SECOND);

        assertThat(gauge.shareToDrop(1000 * SECOND, false)).isCloseTo(share, within(0.02));
    }

    @Test
    void aSharedShedderRelievesTheReaderWhoseBacklogIsFullest() {
        StreamSheddingState load = withReader();
        var slow = new InputLoadGauge(load, true);
        slow.expect(SECOND, true, true);
        slow.join(new InputLoadGauge.BacklogStatus() {
            @Override
            public double fullness() {
                return 0.75;
            }
        });
        var quick = new InputLoadGauge(load, true);

        assertThat(quick.shareToDrop(SECOND, true)).isEqualTo(0.5);
        assertThat(quick.shareToDrop(SECOND, false)).isZero();
        slow.leave();
        assertThat(quick.shareToDrop(SECOND, true)).isZero();
    }

    /** One whose reader is still at the start, so that no decision is forgotten. */
    private StreamSheddingState withReader() {
        var load = new StreamSheddingState(losses -> losses.forEach(loss -> counted.add(loss.position())));
        new InputLoadGauge(load, true).join(InputLoadGauge.BacklogStatus.NONE);
        return load;
    }

    private static double[] agree(StreamSheddingState load, long[] numbers, double[] chances) {
        load.agree(
                numbers,
                numbers,
                chances,
                rows -> IntStream.of(rows)
                        .mapToObj(row ->
                                new Loss(Loss.Reason.SHED, numbers[row], "", "", 0, 0, new Span(0, 1), true, Map.of()))
                        .toList());
        return chances;
    }
}

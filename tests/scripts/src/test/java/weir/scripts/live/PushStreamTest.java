package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.Inlet;
import weir.kit.Tail;

@Timeout(120)
class PushStreamTest {
    @TempDir
    Path folder;

    @Test
    void singleRowsGiveWhatBatchesDoInTheOrderOfTheCalls() throws InterruptedException {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail =
                    live.start(LiveSessionFixture.PUSHED + "SELECT ts, COALESCE(k, 'none'), COALESCE(v, -1) FROM s");
            Inlet inlet = live.session.inlet("s");
            var random = new Random(1);
            var expected = new ArrayList<String>();
            for (long time = 0; time < 40_000; time++) {
                String key = random.nextInt(50) == 0 ? null : "k" + random.nextInt(9);
                Long value = random.nextInt(50) == 0 ? null : (Long) random.nextLong(100);
                int chance = random.nextInt(time < 2000 ? 10 : 20_000);
                if (random.nextInt(20) == 0) {
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> inlet.pushRow(0L, "refused", 1.5))
                            .withMessage("value 3 of s is a BIGINT, not a Double");
                }
                if (chance == 0) {
                    inlet.push(List.of(
                            Column.repeat(Type.BIGINT, time, 1),
                            Column.repeat(Type.STRING, key, 1),
                            Column.repeat(Type.BIGINT, value, 1)));
                } else {
                    inlet.pushRow(time, key, value);
                }
                if (chance == 1) {
                    inlet.advance(time);
                }
                expected.add(time + " " + Objects.toString(key, "none") + " " + Objects.toString(value, "-1"));
            }
            assertThat(tail.next(expected.size()))
                    .as("the last row waits for no other")
                    .isEqualTo(expected);
            inlet.end();
            assertThatIllegalStateException().isThrownBy(() -> inlet.pushRow(50_000, "k", 1));
        }
    }

    @Test
    void severalThreadsMayPushRowsAtOnce() throws InterruptedException {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail =
                    live.start(LiveSessionFixture.PUSHED + "SELECT k, COUNT(*), SUM(v) FROM s [TUMBLE 10] GROUP BY k");
            Inlet inlet = live.session.inlet("s");
            Callable<Object> pusher = () -> {
                for (int value = 0; value < 100_000; value++) {
                    inlet.pushRow(0, "k" + value % 2, value % 10);
                }
                return null;
            };
            ExecutorService threads = Executors.newFixedThreadPool(3);
            assertThat(threads.invokeAll(List.of(pusher, pusher, pusher))).hasSize(3);
            threads.shutdown();
            inlet.end();
            assertThat(tail.next(2)).containsExactly("k0 150000 600000", "k1 150000 750000");
        }
    }
}

package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.problem.ScriptException;
import weir.kit.Tail;

class LiveFrameTest {
    @TempDir
    Path folder;

    @Test
    void aSilentKeyDoesNotHoldUpTheRowsOfOthers() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail = live.start(
                    LiveSessionFixture.PUSHED
                            + "SELECT k, LEAD(v) OVER (PARTITION BY k), LEAD(v, 2) OVER (PARTITION BY k), SUM(v) OVER (PARTITION BY k ROWS 1 PRECEDING) FROM s");
            live.push(0, "silent", 9);
            live.push(1, "a", 1);
            live.push(2, "a", 2);
            live.push(3, "a", 3);

            assertThat(tail.next(1)).containsExactly("a 2 3 1");
        }
    }

    @Test
    void aWindowWaitsForTheRowsThatLookPastItsEnd() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail = live.start(
                    LiveSessionFixture.PUSHED
                            + "SELECT SUM(x) FROM (SELECT SUM(v) OVER (ORDER BY ts RANGE BETWEEN CURRENT ROW AND 5 FOLLOWING) AS x FROM s) [TUMBLE 10]");
            live.push(9, "a", 1);
            live.advance(14);
            live.push(14, "a", 10);
            live.advance(15);

            assertThat(tail.next(1)).containsExactly("11");
        }
    }

    @Test
    void rowsAreNumberedAsTheyCome() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail = live.start(
                    LiveSessionFixture.PUSHED
                            + "SELECT k, v, RANK() OVER (ORDER BY ts) FROM s QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) = 1");
            live.push(1, "a", 1);
            live.push(2, "a", 2);
            live.push(2, "b", 3);
            live.advance(3);

            assertThat(tail.next(2)).containsExactly("a 1 1", "b 3 2");
        }
    }

    @Test
    void aRowWhoseSumOverflowsIsSetAside() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail = live.start(LiveSessionFixture.PUSHED
                    + "SELECT ts, SUM(v * 4611686018427387904) OVER (ROWS 1 PRECEDING) > 0 FROM s");
            live.push(1, "a", 1);
            live.push(2, "a", 1);
            live.push(3, "a", -1);

            assertThat(tail.next(2)).containsExactly("1 true", "3 false");
        }
    }

    /** Holding every key would take megabytes. Each comes twice, so one that is forgotten too soon shows. */
    @ParameterizedTest
    @ValueSource(strings = {"50 PRECEDING AND CURRENT ROW", "50 PRECEDING AND 50 FOLLOWING"})
    void keysAreForgottenOnceTheirRangeHasPassed(String frame) throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of("max_state", "2 MB", "batch_size", "64"))) {
            Tail tail = live.start(LiveSessionFixture.PUSHED
                    + "SELECT SUM(v) OVER w - MIN(v) OVER w - LAST_VALUE(v) OVER w FROM s WINDOW w AS (PARTITION BY k ORDER BY ts RANGE BETWEEN "
                    + frame + ") QUALIFY ts % 100 >= 50");
            for (int time = 0; time < 20_000; time++) {
                live.push(time, "k" + (time / 100 * 50 + time % 50), time + 1);
            }
            live.advance(30_000);

            assertThat(tail.next(10_000)).containsOnly("0");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '"', textBlock = """
            SUM(v) OVER (PARTITION BY k) FROM s                                        → 2:8  → end the select with EMIT CHANGES
            SUM(v) OVER (ORDER BY v) FROM s                                            → 2:8  → in another order than that of time
            MAX(SUM(v)) OVER (ORDER BY window_end RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM s [TUMBLE 5] → 2:8 → give it an end
            SUM(v) OVER (ROWS UNBOUNDED FOLLOWING) FROM s                              → 2:21 → cannot start at UNBOUNDED FOLLOWING
            SUM(v) OVER (ROWS BETWEEN 1 PRECEDING AND UNBOUNDED PRECEDING) FROM s      → 2:21 → cannot end at UNBOUNDED PRECEDING
            SUM(v) OVER (ROWS 1 FOLLOWING) FROM s                                      → 2:21 → starts after it ends
            SUM(v) OVER (ROWS -1 PRECEDING) FROM s                                     → 2:26 → not negative
            SUM(v) OVER (ROWS v PRECEDING) FROM s                                      → 2:26 → constant
            SUM(v) OVER (GROUPS 1 PRECEDING) FROM s                                    → 2:21 → add an ORDER BY
            SUM(v) OVER (ORDER BY ts, k RANGE 1 PRECEDING) FROM s                      → 2:36 → exactly one key
            SUM(v) OVER (ORDER BY k RANGE 1 PRECEDING) FROM s                          → 2:30 → use ROWS or GROUPS
            SUM(v) OVER (ORDER BY ts RANGE 1 HOUR PRECEDING) FROM s                    → 2:39 → must be a number
            SUM(v) IGNORE NULLS OVER (ORDER BY ts) FROM s                              → 2:8  → an aggregate takes FILTER
            ABS(v) OVER () FROM s                                                      → 2:8  → is no aggregate
            LAED(v) OVER () FROM s                                                     → 2:8  → did you mean 'lead'?
            LEAD(v) FROM s                                                             → 2:8  → needs OVER
            NTH_VALUE(v, 0) OVER (ORDER BY ts) FROM s                                  → 2:21 → from 1 to
            GROUPING(v) FROM s [TUMBLE 5] GROUP BY ROLLUP (k)                          → 2:17 → only keys of the GROUP BY
            k FROM s [TUMBLE 5] WHERE GROUPING(k) = 0 GROUP BY k                       → 2:34 → use it in SELECT, HAVING or ORDER BY
            k FROM s [TUMBLE 5] GROUP BY ROLLUP (window_start, k)                      → 2:37 → each group lies in one window
            k FROM s [TUMBLE 5] GROUP BY CUBE (k, v, ts), CUBE (k, v, ts), CUBE (k, v, ts) → 2:71 → more than 256 grouping sets
            """)
    void whatCannotRunIsRefusedAtItsPlace(String select, String place, String words) {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            assertThatThrownBy(() -> live.prepare(LiveSessionFixture.PUSHED + "\nSELECT " + select))
                    .isInstanceOf(ScriptException.class)
                    .hasMessageContainingAll("test.cql:" + place + ":", words);
        }
    }
}

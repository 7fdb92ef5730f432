package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.kit.Tail;

class IntervalJoinTest {
    @TempDir
    Path folder;

    @Test
    void aRowComesUnmatchedOnlyOnceTheWatermarkHasPassedItsBound() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail = live.start(LiveSessionFixture.PUSHED + """
                    SELECT o.k, a.ts FROM (SELECT * FROM s WHERE v = 0) AS o LEFT JOIN (SELECT * FROM s WHERE v = 1) AS a
                    ON a.k = o.k AND a.ts BETWEEN o.ts AND o.ts + 10""");
            live.push(0, "at the bound", 0);
            live.push(1, "too late", 0);
            live.advance(10);
            live.push(10, "at the bound", 1);
            live.push(12, "too late", 1);

            assertThat(tail.next(2)).containsExactly("at the bound 10", "too late null");
        }
    }

    @Test
    void anAbsenceIsToldOnceTheWatermarkHasPassedItsBound() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail = live.start(LiveSessionFixture.PUSHED + """
                    SELECT k FROM s AS o WHERE v = 0
                    AND NOT EXISTS (SELECT 1 FROM s AS a WHERE a.v = 1 AND a.k = o.k AND a.ts BETWEEN o.ts AND o.ts + 10)""");
            live.push(0, "at the bound", 0);
            live.push(1, "too late", 0);
            live.push(10, "at the bound", 1);
            live.push(12, "too late", 1);

            assertThat(tail.next(1)).containsExactly("too late");
        }
    }

    /** Holding every row would take megabytes. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "s AS l FULL JOIN s AS r ON l.k = r.k AND r.ts BETWEEN l.ts - 5 AND l.ts + 5",
                "s AS l WHERE NOT EXISTS (SELECT 1 FROM s AS r WHERE r.k = l.k AND r.ts BETWEEN l.ts + 1 AND l.ts + 5)",
                "s AS l JOIN s AS r USING (k) WHERE ABS(r.ts - l.ts) < 5",
                "s AS l, s AS m, s AS r WHERE l.k = m.k AND m.k = r.k AND l.ts = m.ts AND m.ts = r.ts"
            })
    void itsStateStaysSmall(String from) throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of("max_state", "1 MB", "batch_size", "64"))) {
            Tail tail = live.start(LiveSessionFixture.PUSHED + "SELECT l.v FROM " + from);
            for (int time = 0; time < 10_000; time++) {
                live.push(time, "k" + time, time);
            }
            live.advance(20_000);

            assertThat(tail.next(10_000)).endsWith("9999");
        }
    }
}

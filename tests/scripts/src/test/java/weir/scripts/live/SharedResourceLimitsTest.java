package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.kit.Tail;

/** The limits that queries meet together. */
class SharedResourceLimitsTest {
    @TempDir
    Path folder;

    @Test
    void whenAllTogetherPassMaxStateTheLargestFails() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of("max_state", "8 MB"))) {
            String wide = "SELECT l.k FROM s [RANGE 1000000] AS l JOIN s [RANGE 1000000] AS r ON l.ts = r.ts - 1000000";
            live.prepare(LiveSessionFixture.PUSHED);
            Tail large = live.start("CREATE QUERY large AS " + wide);
            Tail small = live.start("CREATE QUERY small AS " + wide.replace("s [", "(SELECT * FROM s WHERE v > 0) ["));
            int time = 0;
            for (; !large.query().status().state().isFinal() && time < 200_000; time++) {
                live.push(time, "a", time % 3);
                int pushed = time;
                if (time % 500 == 0) {
                    Tail.await(
                            "both kept up",
                            () -> Stream.of(large, small)
                                    .map(Tail::query)
                                    .allMatch(query -> query.status().state().isFinal()
                                            || query.figures().watermark() >= pushed - 3));
                }
            }
            assertThat(large.query().status().reason())
                    .contains("all queries together", "max_state", "large has the largest");
            assertThat(small.query().status().state()).isEqualTo(Query.State.RUNNING);
        }
    }

    @Test
    void aPausedQueryWhoseResultsOverflowCountsThemAndGoesOn() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of("max_backlog", "1"))) {
            List<Tail> together = live.startAll(LiveSessionFixture.PUSHED + "SELECT v FROM s; SELECT v FROM s;");
            Tail paused = together.get(0);
            paused.query().pause();
            LiveSessionFixture.await(paused, Query.State.PAUSED);
            for (int value = 1; value <= 3; value++) {
                live.push(value, "a", value);
                assertThat(together.get(1).next()).isEqualTo(Integer.toString(value));
            }
            paused.query().resume();
            assertThat(paused.next()).isEqualTo("1");
            live.push(4, "a", 4);
            assertThat(paused.next()).isEqualTo("4");
            assertThat(paused.query().dropped().losses())
                    .extracting(Job.Tally::count)
                    .containsExactly(2L);
        }
    }
}

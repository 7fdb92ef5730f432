package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.kit.Tail;

/** Each row that an edited query had is in a result, goes to its successor, or is counted. */
class EditedQueryTest {
    private static final String SINK = "CREATE SINK out WITH (path = 'out.csv');";
    private static final String EDIT = "CREATE OR REPLACE QUERY q AS INSERT INTO out ";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"SELECT COUNT(*) FROM s [SESSION 10]", "SELECT COUNT(*) FROM s [ROWS 5 SLIDE 5]"})
    void theRowsOfWindowsThatNoTimeEndsAreCounted(String select) throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail first = live.start(LiveSessionFixture.PUSHED + SINK + EDIT + select);
            for (int time = 0; time < 3; time++) {
                live.push(time, "a", 1);
            }
            Tail.await("it had the rows", () -> first.query().figures().watermark() == 2);

            Tail second = live.start(EDIT + "SELECT k FROM s");

            assertThat(second.query().dropped().losses())
                    .extracting(tally -> tally.first().reason(), Job.Tally::count)
                    .containsExactly(tuple(Loss.Reason.DISCARDED, 3L));
            live.awaitWarning("3 rows in its open windows");
        }
    }

    @Test
    void withNoHistoryItFinishesItsWindowsAndItsSuccessorTakesTheNextWholeOne() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            String select = "SELECT window_start, COUNT(*) + %d AS n, COMPLETENESS() FROM s [TUMBLE 10]";
            Tail bystander = live.start(
                    LiveSessionFixture.PUSHED + "CREATE COMPLETENESS ON s WITH (every = '5'); SELECT ts FROM s");
            Tail first = live.start(SINK + EDIT + select.formatted(100));
            first.query().pause();
            LiveSessionFixture.await(first, Query.State.PAUSED);
            live.push(0, "a", 1);
            live.push(5, "a", 1);
            bystander.next(2);

            Tail second = live.start(EDIT + select.formatted(0));
            for (int time = 10; time <= 20; time += 5) {
                live.push(time, "a", 1);
            }

            assertThat(second.next(2)).containsExactly("0 102 COMPLETE", "10 2 COMPLETE");
            assertThat(second.query().dropped().losses()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {EDIT, "CREATE OR REPLACE QUERY q AS "})
    void whatAFailedQueryHeldAndMissedIsCountedForItsSuccessor(String edit) throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail bystander = live.start(LiveSessionFixture.PUSHED + "SELECT ts FROM s");
            Tail first = live.start(SINK + edit + "SELECT COUNT(*) FROM s [TUMBLE 10]");
            first.query().subscribe(rows -> {
                throw new IllegalStateException("broken");
            });
            live.push(0, "a", 1);
            live.push(10, "a", 1);
            LiveSessionFixture.await(first, Query.State.FAILED);
            for (int time = 11; time < 14; time++) {
                live.push(time, "a", 1);
            }
            bystander.next(5);

            Tail second = live.start(edit + "SELECT ts FROM s");
            live.push(14, "a", 1);

            assertThat(second.next()).isEqualTo("14");
            assertThat(second.query().dropped().losses().stream()
                            .mapToLong(Job.Tally::count)
                            .sum())
                    .isEqualTo(4);
        }
    }

    @Test
    void aPausedQueryThatEmitsChangesOutlastsAFullBacklog() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of("max_backlog", "1"))) {
            String count = "SELECT COUNT(*) FROM s [TUMBLE 10] EMIT CHANGES;";
            List<Tail> tails = live.startAll(LiveSessionFixture.PUSHED + count + count);
            Tail paused = tails.get(0);
            paused.query().pause();
            LiveSessionFixture.await(paused, Query.State.PAUSED);
            live.push(0, "a", 1);
            for (int time = 10; time <= 40; time += 10) {
                live.push(time, "a", 1);
                tails.get(1).next();
            }

            paused.query().resume();

            assertThat(paused.next()).isEqualTo("insert 1");
            assertThat(paused.query().status().state()).isEqualTo(Query.State.RUNNING);
            assertThat(paused.query().dropped().losses())
                    .extracting(tally -> tally.first().reason())
                    .containsExactly(Loss.Reason.MISSED);
        }
    }

    @Test
    void aDropSaysHowManyRowsItDiscards() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail bystander = live.start(LiveSessionFixture.PUSHED + "SELECT ts FROM s");
            Tail paused = live.start(SINK + EDIT + "SELECT v FROM s");
            paused.query().pause();
            LiveSessionFixture.await(paused, Query.State.PAUSED);
            live.push(0, "a", 1);
            live.push(1, "a", 1);
            bystander.next(2);

            live.session.drop("q");

            live.awaitWarning("2 rows in its backlog");
        }
    }
}

package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.io.Inlet;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** Queries that come, go and stand still on one live stream. */
class SharedStreamTest {
    private static final String VOUCHED = LiveSessionFixture.PUSHED + """
            CREATE TABLE said (since BIGINT, until BIGINT) WITH (path = 'said.csv');
            CREATE COMPLETENESS ON s FROM said;
            """;
    private static final String SUMS = "SELECT window_start, SUM(v), COMPLETENESS() FROM s [TUMBLE 10];";

    @TempDir
    Path folder;

    @BeforeEach
    void vouchForAllTime() {
        StockWorkbench.write(folder.resolve("said.csv"), "since,until\n0,\n");
    }

    @Test
    void aQueryThatStartsWithinAWindowNeverCallsItComplete() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            List<Tail> first = live.startAll(VOUCHED + "SELECT v FROM s;" + SUMS);
            live.push(3, "a", 1);
            assertThat(first.get(0).next()).isEqualTo("1");

            Tail late = live.start(SUMS);
            live.push(7, "a", 2);
            live.push(15, "a", 4);
            live.advance(20);

            assertThat(first.get(1).next(2)).containsExactly("0 3 COMPLETE", "10 4 COMPLETE");
            assertThat(late.next(2)).containsExactly("0 2 PARTIAL", "10 4 COMPLETE");
        }
    }

    @Test
    void norDoesOneThatStartsAfterAllOthersHaveGone() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail first = live.start(VOUCHED + "CREATE QUERY first AS SELECT v FROM s");
            live.push(3, "a", 1);
            assertThat(first.next()).isEqualTo("1");
            live.session.drop("first");

            Tail late = live.start(SUMS);
            live.push(7, "a", 2);
            live.advance(10);
            assertThat(late.next()).isEqualTo("0 2 PARTIAL");
        }
    }

    @Test
    void aPausedQueryLosesNothingAndHoldsUpNoOther() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            List<Tail> together = live.startAll(LiveSessionFixture.PUSHED + "SELECT v FROM s; SELECT v FROM s;");
            Tail alone = live.start("SELECT v FROM s");
            for (Tail paused : List.of(together.get(1), alone)) {
                paused.query().pause();
                LiveSessionFixture.await(paused, Query.State.PAUSED);
            }
            live.push(1, "a", 1);
            live.push(2, "a", 2);
            assertThat(together.get(0).next(2)).containsExactly("1", "2");

            for (Tail paused : List.of(together.get(1), alone)) {
                assertThat(paused.rest()).isEmpty();
                paused.query().resume();
                assertThat(paused.next(2)).containsExactly("1", "2");
            }
        }
    }

    @Test
    void whatOverflowsAPausedQuerysBacklogIsVoidForItAlone() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of("max_backlog", "1"))) {
            Tail running = live.start(VOUCHED + SUMS);
            Tail paused = live.start(SUMS);
            paused.query().pause();
            LiveSessionFixture.await(paused, Query.State.PAUSED);
            live.push(1, "a", 1);
            // Rows that are read together wait together.
            Tail.await("the first row was read", () -> paused.query().figures().backlogBytes() > 0);
            live.push(2, "a", 2);
            live.push(11, "a", 4);
            assertThat(running.next()).isEqualTo("0 3 COMPLETE");
            live.awaitWarning("max_backlog");

            paused.query().resume();
            assertThat(paused.next()).isEqualTo("0 1 PARTIAL");
            live.push(12, "a", 8);
            live.push(21, "a", 16);
            live.advance(30);
            assertThat(paused.next(2)).containsExactly("10 8 PARTIAL", "20 16 COMPLETE");
            assertThat(running.next(2)).containsExactly("10 12 COMPLETE", "20 16 COMPLETE");
        }
    }

    @Test
    void aSinkThatIsDownHoldsUpNoOtherQueryAndSaysWhatItMissed() throws Exception {
        var transport = new FakeTransport(0);
        transport.down = true;
        try (var live =
                new LiveSessionFixture(StockWorkbench.STOCK.with(transport), folder, Map.of("max_backlog", "1"))) {
            List<Tail> tails = live.startAll(
                    LiveSessionFixture.PUSHED
                            + "CREATE SINK k WITH (transport = 'wire'); CREATE QUERY stuck AS INSERT INTO k SELECT v FROM s; SELECT v FROM s");
            for (int time = 0; time < 5; time++) {
                live.push(time, "a", time);
                assertThat(tails.get(1).next()).isEqualTo(Integer.toString(time));
            }
            assertThat(tails.get(0).query().status().reason()).isEqualTo("k is retrying: the wire is down");
            live.awaitWarning("stuck stands still");

            live.session.drop("stuck");
            live.awaitWarning("stuck was stopped before its last rows could be committed");
            live.awaitWarning("in its backlog, which will be in no result");
        }
    }

    @Test
    void aReplacedQueryKeepsTheStreamOpen() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail old = live.start(LiveSessionFixture.PUSHED + "CREATE QUERY q AS SELECT v FROM s");
            Inlet inlet = live.session.inlet("s");
            Tail fresh = live.start("CREATE OR REPLACE QUERY q AS SELECT 10 * v FROM s");
            inlet.pushRow(1, "a", 2);

            assertThat(fresh.next()).isEqualTo("20");
            assertThat(old.query().status().state()).isEqualTo(Query.State.STOPPED);
        }
    }

    @Test
    void resultsComeTypedWithTheirSignsAndLabels() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Job job = live.prepare(
                    VOUCHED.replace("SLACK 0", "SLACK 9")
                            + "SELECT SUM(v) AS total, COMPLETENESS() AS status FROM s [TUMBLE 10] WHERE v > 0 GROUP BY k EMIT CHANGES");
            var seen = new ArrayList<String>();
            job.queries()
                    .get(0)
                    .forEach(row ->
                            seen.add(row.isRetraction() + " " + row.integer("TOTAL") + " " + row.label("status")));
            job.start();
            live.push(10, "a", 0);
            live.push(1, "a", 1);
            live.push(2, "a", 2);
            assertThatThrownBy(() -> live.session.inlet("s").pushRow(3, 4, 5))
                    .hasMessageContaining("value 2 of s is a STRING");
            live.session.inlet("s").end();
            job.await();

            assertThat(seen).containsExactly("false 1 COMPLETE", "true 1 COMPLETE", "false 3 COMPLETE");
        }
    }

    @Test
    void aThousandQueriesComeAndGoUnderLoadAndLeaveNothingBehind() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        var gone = new ArrayList<WeakReference<Query>>();
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail witness = live.start(LiveSessionFixture.PUSHED + "SELECT SUM(v) FROM s [TUMBLE 1000000000]");
            var standing = new ArrayDeque<Query>();
            var counts = new ArrayList<AtomicLong>();
            int pushed = 0;
            for (int number = 0; number < 1300; number++) {
                Job job = live.prepare("SELECT v FROM s WHERE v + " + number + " > 0");
                var count = new AtomicLong();
                job.queries().get(0).subscribe(rows -> count.addAndGet(rows.size()));
                job.start();
                counts.add(count);
                standing.add(job.queries().get(0));
                if (standing.size() > 1000) {
                    gone.add(new WeakReference<>(standing.element()));
                    live.session.drop(standing.remove().name());
                }
                if (number % 20 == 0) {
                    live.push(pushed++, "a", 1);
                }
            }
            assertThat(live.session.queries()).hasSize(1001);
            Tail.await("the dropped queries were collected", () -> {
                System.gc();
                return gone.stream().allMatch(query -> query.refersTo(null));
            });
            live.push(pushed++, "a", 1);
            live.session.inlet("s").end();

            assertThat(witness.next()).isEqualTo(Integer.toString(pushed));
            Tail.await(
                    "all had ended",
                    () -> standing.stream().allMatch(query -> query.status().state() == Query.State.ENDED));
            for (int number = 300; number < counts.size(); number++) {
                int pushedBefore = (number + 19) / 20;
                assertThat(counts.get(number).get()).isBetween((long) pushed - pushedBefore, (long) pushed);
            }
        }
        Tail.await(
                "the engine's threads had ended",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().startsWith("weir-") && !before.contains(thread)));
    }
}

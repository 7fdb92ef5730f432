package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Defined;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** Queries that only look on, and observers of a session. */
class MonitoringQueryTest {
    private static final String VOUCHED = LiveSessionFixture.PUSHED
            + "CREATE TABLE said (since BIGINT, until BIGINT) WITH (path = 'said.csv'); CREATE COMPLETENESS ON s FROM said;";

    @TempDir
    Path folder;

    @Test
    void anOnlookerOpensNoStreamKeepsNoneOpenAndLeavesNoTrace() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.prepare(LiveSessionFixture.PUSHED);
            Tail early = lookOn(live, "SELECT v FROM s");
            LiveSessionFixture.await(early, Query.State.FAILED);
            assertThat(early.query().status().reason()).isEqualTo("no query reads s");

            live.start("CREATE QUERY reader AS SELECT v FROM s");
            Tail looking = lookOn(live, "CREATE VIEW doubled AS SELECT 2 * v FROM s; SELECT * FROM doubled");
            live.push(1, "a", 4);
            assertThat(looking.next()).isEqualTo("8");
            assertThat(live.session.queries()).extracting(Query::name).containsExactly("reader");
            assertThat(live.session.catalog()).extracting(Defined::name).containsExactly("s");

            live.session.drop("reader");
            LiveSessionFixture.await(looking, Query.State.FAILED);
            assertThatThrownBy(() -> live.session.inlet("s")).hasMessageContaining("no started query");
            assertThatThrownBy(() -> lookOn(live, "CREATE SINK k WITH (path = 'k.csv'); INSERT INTO k SELECT 1"))
                    .hasMessageContaining("cannot write to a sink");
        }
    }

    @Test
    void anOnlookerMakesNoPausedQueryMissARow() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of("max_backlog", "1"))) {
            Tail paused = live.start(LiveSessionFixture.PUSHED + "SELECT v FROM s");
            paused.query().pause();
            LiveSessionFixture.await(paused, Query.State.PAUSED);
            Tail looking = lookOn(live, "SELECT v FROM s");
            for (int row = 1; row <= 5; row++) {
                live.push(row, "a", row);
                live.advance(row);
            }
            Tail.await(
                    "the onlooker had looked", () -> looking.query().figures().backlogBytes() == 0);
            paused.query().resume();
            assertThat(paused.next(5)).containsExactly("1", "2", "3", "4", "5");
            assertThat(live.warnings).isEmpty();
        }
    }

    @Test
    void aStuckOnlookerHoldsNothingUpAndCallsNothingCompleteThatItMissed() throws Exception {
        StockWorkbench.write(folder.resolve("said.csv"), "since,until\n0,\n");
        try (var live = new LiveSessionFixture(folder, Map.of("max_backlog", "1"))) {
            Tail reader = live.start(VOUCHED + "SELECT v FROM s");
            var stuck = new Semaphore(0);
            Job job = live.session.lookOn(
                    StockWorkbench.script("SELECT SUM(v), COMPLETENESS() FROM s [TUMBLE 100]", folder), warning -> {});
            Tail sums = Tail.start(job);
            Query.Subscription holding = sums.query().subscribe(rows -> stuck.acquireUninterruptibly());
            live.push(0, "a", 1);
            Tail.await(
                    "it had the first row",
                    () -> sums.query().steps().stream()
                            .anyMatch(step -> step.details().startsWith("stream s") && step.rows() == 1));
            live.advance(100);
            assertThat(sums.next()).isEqualTo("1 COMPLETE");
            assertThat(reader.next()).isEqualTo("1");
            for (int time = 100; time < 110; time++) {
                live.push(time, "a", 1);
                assertThat(reader.next()).isEqualTo("1");
            }
            holding.close();
            stuck.release(100);
            Tail.await("it had caught up", () -> sums.query().figures().backlogBytes() == 0);
            live.advance(200);
            assertThat(sums.next()).isEqualTo("1 PARTIAL");
        }
    }

    @Test
    void anObserverHearsOfAQueryBeforeItsFirstRowAndHarmsNoneByThrowing() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            var tails = new ArrayList<Tail>();
            live.session.observe(new Session.Observer() {
                @Override
                public void started(Query query) {
                    tails.add(new Tail(query));
                    throw new IllegalStateException("clumsy");
                }
            });
            live.prepare("SELECT 6 * 7").start();
            assertThat(tails.get(0).next()).isEqualTo("42");
            assertThat(live.warnings).singleElement().asString().contains("clumsy");
        }
    }

    @Test
    void anOnlookerTakesNothingFromAPipe() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail looking = lookOn(live, "CREATE TABLE t (a STRING) WITH (path = '-'); SELECT * FROM t");
            LiveSessionFixture.await(looking, Query.State.FAILED);
            assertThat(looking.query().status().reason()).contains("cannot be read twice");
        }
    }

    private Tail lookOn(LiveSessionFixture live, String script) {
        return Tail.start(live.session.lookOn(StockWorkbench.script(script, folder), warning -> {}));
    }
}

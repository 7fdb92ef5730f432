package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.problem.ScriptException;
import weir.kit.Tail;

/** Tables, rosters and ontologies that change under running queries. */
class TableRefreshTest {
    private static final String FLEET = LiveSessionFixture.PUSHED + """
            CREATE TABLE fleet (k STRING, line STRING) WITH (path = 'fleet.csv', refresh = '10 ms');
            CREATE VIEW shouted AS SELECT DISTINCT k, UPPER(line) AS line FROM fleet;
            """;
    private static final String ONTOLOGY = """
            @prefix dq: <urn:weir:dq#> . @prefix : <urn:example#> .
            :small a dq:Range ; dq:column "v" ; dq:max %d ; dq:combine dq:%s .
            :moving a dq:Variation ; dq:column "v" ; dq:per "k" ; dq:rows %d .
            """;

    @TempDir
    Path folder;

    /** Waits until the queries have taken a table's new rows. */
    private static void refresh(LiveSessionFixture live, String file, String rows) throws Exception {
        live.warnings.clear();
        live.write(file, rows);
        live.awaitWarning("has new rows");
    }

    @Test
    void aJoinTakesTheNewRowsOfAViewAndAFailedRefreshKeepsTheOld() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.write("fleet.csv", "k,line\na,x\n");
            Tail tail = live.start(FLEET + "SELECT line FROM s JOIN shouted ON s.k = shouted.k");
            live.push(1, "a", 0);
            assertThat(tail.next()).isEqualTo("X");

            refresh(live, "fleet.csv", "k,line\na,y\n");
            live.push(2, "a", 0);
            assertThat(tail.next()).isEqualTo("Y");

            live.write("fleet.csv", "k,lane\na,z\n");
            live.awaitWarning("fleet keeps its old rows");
            live.push(3, "a", 0);
            assertThat(tail.next()).isEqualTo("Y");
        }
    }

    @Test
    void aRosterGainsAndRetiresDevicesAndEarlierRowsStayWhatTheyWere() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.write("fleet.csv", "k,line\na,x\nb,x\n");
            Job job = live.prepare(FLEET + """
                    CREATE HIERARCHY ON s (line, k) FROM shouted;
                    CREATE COMPLETENESS ON s WITH (every = '5');
                    SELECT window_start, line, COUNT(*), COVERAGE() FROM s [TUMBLE 10] GROUP BY line INCLUDE EMPTY;
                    """);
            Tail labels = Tail.start(job);
            Tail gaps = live.start("SELECT k, since, until FROM GAPS(s)");
            Tail rows = live.start("SELECT k, line FROM s");
            for (String device : List.of("a", "b")) {
                live.push(0, device, 0);
            }
            live.push(4, "c", 0);
            assertThat(rows.next(3)).endsWith("c null");
            Tail.await(
                    "all had read the rows",
                    () -> live.session.queries().stream()
                            .allMatch(query -> query.figures().backlogBytes() == 0));

            live.write("fleet.csv", "k,line\na,x\nc,y\n");
            Tail.await(
                    "all had the new roster",
                    () -> live.warnings.stream()
                                    .filter(warning -> warning.contains("has new rows"))
                                    .count()
                            == 3);
            for (int time = 5; time <= 15; time += 5) {
                live.push(time, "a", 0);
                if (time != 10) {
                    live.push(time, "c", 0);
                }
            }
            live.advance(20);

            assertThat(labels.next(5))
                    .containsExactly("0 X 3 1.0", "0 Y 1 " + 5.0 / 6, "0 null 1 0.0", "10 X 2 1.0", "10 Y 1 0.5");
            assertThat(gaps.next(4)).containsExactly("c 4 null", "c 4 5", "c 10 null", "c 10 15");
        }
    }

    @Test
    void aQueryThatIsBehindTakesANewRosterWhereTheStreamWas() throws Exception {
        String select = "SELECT window_start, COMPLETENESS() FROM s [TUMBLE 10] GROUP BY line;";
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.write("fleet.csv", "k,line\na,x\nb,x\n");
            Tail ahead = live.start(FLEET
                    + "CREATE HIERARCHY ON s (k) FROM fleet; CREATE COMPLETENESS ON s WITH (every = '10');" + select);
            Tail behind = live.start(select);
            live.push(0, "a", 0);
            live.push(0, "b", 0);
            live.push(10, "a", 0);
            assertThat(behind.next()).isEqualTo(ahead.next()).isEqualTo("0 COMPLETE");
            behind.query().pause();
            LiveSessionFixture.await(behind, Query.State.PAUSED);
            live.push(20, "a", 0);
            assertThat(ahead.next()).isEqualTo("10 PARTIAL");

            refresh(live, "fleet.csv", "k,line\na,x\n");
            // The paused query gives no sign of its own. It has been told once the table is read the next time.
            Files.delete(folder.resolve("fleet.csv"));
            live.awaitWarning("keeps its old rows");
            live.push(30, "a", 0);
            live.advance(40);
            assertThat(ahead.next(2)).containsExactly("20 PARTIAL", "30 COMPLETE");
            behind.query().resume();
            assertThat(behind.next(3)).containsExactly("10 PARTIAL", "20 PARTIAL", "30 COMPLETE");
        }
    }

    @Test
    void aNewDeviceIsExpectedInTheWindowsThatAreOpenAndNoStatementHelpsThere() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.write("fleet.csv", "k,line\na,x\n");
            live.write("said.csv", "since,until\n0,\n");
            Tail tail = live.start(FLEET.replace("SLACK 0", "SLACK 14") + """
            CREATE TABLE said (since BIGINT, until BIGINT) WITH (path = 'said.csv');
            CREATE HIERARCHY ON s (k) FROM fleet;
            CREATE COMPLETENESS ON s FROM said;
            SELECT window_start, COVERAGE() FROM s [TUMBLE 10] GROUP BY line;
            """);
            for (int time : List.of(0, 10, 24)) {
                live.push(time, "a", 0);
            }
            assertThat(tail.next()).isEqualTo("0 1.0");
            refresh(live, "fleet.csv", "k,line\na,x\nb,x\n");
            live.push(30, "a", 0);
            live.advance(40);
            assertThat(tail.next(3)).containsExactly("10 0.5", "20 0.75", "30 1.0");
        }
    }

    @Test
    void aRosterThatOneStepRefusesReachesNone() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.write("fleet.csv", "k,line\na,5\n");
            Tail tail = live.start(FLEET + """
                    CREATE HIERARCHY ON s (k) FROM fleet;
                    CREATE COMPLETENESS ON s WITH (every = 'line');
                    SELECT line, COMPLETENESS() FROM s [TUMBLE 10] GROUP BY line;
                    """);
            live.push(0, "a", 0);
            Tail.await(
                    "the row was read", () -> live.session.intakes().stream().allMatch(intake -> intake.read() == 1));
            live.write("fleet.csv", "k,line\na,5\nb,soon\n");
            live.awaitWarning("fleet keeps its old rows");
            live.push(5, "a", 0);
            live.push(5, "b", 0);
            live.advance(10);

            assertThat(tail.next(2)).containsExactly("5 COMPLETE", "null UNKNOWN");
        }
    }

    @Test
    void aStatementThatARefreshWithdrawsVouchesNoMore() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.write("said.csv", "since,until\n0,\n");
            Tail tail = live.start(LiveSessionFixture.PUSHED + """
                    CREATE TABLE said (since BIGINT, until BIGINT) WITH (path = 'said.csv', refresh = '10 ms');
                    CREATE COMPLETENESS ON s FROM said;
                    SELECT COVERAGE() FROM s [TUMBLE 10];
                    """);
            live.push(1, "a", 0);
            live.push(11, "a", 0);
            assertThat(tail.next()).isEqualTo("1.0");
            refresh(live, "said.csv", "since,until\n0,13\n");
            live.advance(20);
            assertThat(tail.next()).isEqualTo("0.3");
        }
    }

    @Test
    void aQueryFollowsItsOntologyWithItsWindowsAndHistoriesIntact() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            live.write("s.ttl", ONTOLOGY.formatted(5, "Sum", 3));
            List<Tail> tails = live.startAll(LiveSessionFixture.PUSHED + """
                    CREATE QUALITY ON s WITH (ontology = 's.ttl');
                    SELECT QUALITY(small), QUALITY(moving) FROM s;
                    CREATE QUERY sums AS SELECT COUNT(*), QUALITY(small) FROM s [TUMBLE 10];
                    """);
            Tail each = tails.get(0);
            live.push(1, "a", 7);
            live.push(2, "a", 7);
            assertThat(each.next(2)).containsExactly("0.0 1.0", "0.0 1.0");
            Tail.await(
                    "all had read the rows",
                    () -> live.session.queries().stream()
                            .allMatch(query -> query.figures().backlogBytes() == 0));

            live.write("s.ttl", ONTOLOGY.formatted(9, "Sum", 3));
            assertThat(live.session.reload()).isEmpty();
            live.push(3, "a", 7);
            assertThat(each.next()).isEqualTo("1.0 0.0");

            live.write("s.ttl", "@prefix broken");
            assertThatThrownBy(live.session::reload).isInstanceOf(ScriptException.class);

            live.write("other.ttl", ONTOLOGY.formatted(1, "Max", 2));
            live.prepare("CREATE OR REPLACE QUALITY ON s WITH (ontology = 'other.ttl')");
            live.awaitWarning("starts its history anew");
            live.awaitWarning("sums goes on as it was");
            live.push(4, "a", 7);
            live.advance(10);
            assertThat(each.next()).isEqualTo("0.0 1.0");
            assertThat(tails.get(1).next()).isEqualTo("4 2.0");
        }
    }
}

package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** What a sink gets when a query or its stream is edited in the middle of a window. */
class RebuiltQueryTest {
    private static final String OUT = "CREATE SINK out WITH (path = 'out.csv');";
    private static final String QUERY = "CREATE OR REPLACE QUERY q AS INSERT INTO out ";

    private final ReplayableTransport tape = new ReplayableTransport();
    private final AcknowledgingTransport receipts = new AcknowledgingTransport();
    private SessionInDataFolder data;

    @BeforeEach
    void open(@TempDir Path folder) {
        data = new SessionInDataFolder(StockWorkbench.STOCK.with(tape, receipts), folder.resolve("data")).open();
    }

    @AfterEach
    void close() {
        data.close();
    }

    private static String stream(String order, String options) {
        return "CREATE OR REPLACE STREAM s (ts BIGINT, k STRING, v BIGINT) ORDER BY ts %s WITH (transport = 'tape'%s);"
                .formatted(order, options);
    }

    private void send(int... times) throws InterruptedException {
        IntStream.of(times).forEach(time -> tape.add(time, "a", 1));
        data.awaitRead(tape.lines.size());
    }

    private void crash() throws IOException {
        data.checkpoint();
        data.crash();
        data.open().resume();
    }

    private void awaitRows(String... rows) throws InterruptedException {
        data.awaitFile("out.csv", String.join("\n", rows) + "\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOpenWindowIsTheNewVersionsIfItIsKeptAndElseTheOldOnes(boolean kept) throws Exception {
        String select = "SELECT window_start, COUNT(*) + %d AS n FROM s [TUMBLE 10]";
        data.start(stream("SLACK 0", kept ? "" : ", keep = 'none'") + OUT + QUERY + select.formatted(100));
        send(1, 11, 12);
        data.start(QUERY + select.formatted(200));
        crash();
        send(13);
        data.start(QUERY + select.formatted(300));
        send(21, 22, 31);

        awaitRows("window_start,n", "0,101", kept ? "10,303" : "10,103", "20,302");
        assertThat(data.session.query("q").dropped().losses()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTotalIsRebuiltIfItsRowsAreKeptAndElseItsEditIsRefused(boolean kept) throws Exception {
        String view = "CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT COUNT(*) + %d AS n FROM s;";
        String query = QUERY + "SELECT COUNT(*) + %d AS n FROM s EMIT CHANGES;";
        data.start(stream("SLACK 0", kept ? "" : ", keep = 'none'") + OUT + view.formatted(100) + query.formatted(100));
        send(1, 1, 2);
        data.awaitRows("SELECT n FROM v", List.of("102"));
        awaitRows("op,n", "insert,102");
        crash();
        for (String edit : List.of(view, query)) {
            if (kept) {
                data.start(edit.formatted(200));
            } else {
                assertThatThrownBy(() -> data.start(edit.formatted(200)))
                        .hasMessageContaining("rows of s that are not kept");
            }
        }
        send(3);
        data.awaitRows("SELECT n FROM v", List.of(kept ? "203" : "103"));
    }

    @Test
    void aFollowedFileIsNotReadAgainIntoItsHistory() throws Exception {
        String stream = """
                CREATE OR REPLACE STREAM s (ts BIGINT, k STRING) ORDER BY ts SLACK 0 LATE 100 WITH (path = 'in.csv', follow = true, keep = '1000'%s);
                CREATE OR REPLACE QUERY q AS SELECT ts FROM s;""";
        Path file = data.folder.resolve("in.csv");
        Files.writeString(file, "ts,k\n1,a\n2,a\n");
        data.start(stream.formatted(""));
        data.awaitRead(2);
        assertThatThrownBy(() -> data.start(stream.formatted(", quote = '|'")))
                .hasMessageContaining("would count twice");
        data.start(stream.formatted(", encoding = 'latin1', delimiter = ','"));
        Files.writeString(file, "3,a\n", StandardOpenOption.APPEND);
        data.awaitRows("SELECT ts FROM HISTORY(s)", List.of("1", "2", "3"));
    }

    @Test
    void aRowWithNoAnswerIsCountedOnceThoughItIsReplayed() throws Exception {
        String select = "SELECT window_start, SUM(CAST(k AS BIGINT)) + %d AS n FROM s [TUMBLE 10]";
        data.start(stream("SLACK 0", "") + OUT + QUERY + select.formatted(100));
        tape.add(1, "7", 1);
        send(2);
        data.start(QUERY + select.formatted(200));
        tape.add(10, "7", 1);

        awaitRows("window_start,n", "0,207");
        assertThat(data.session.query("q").dropped().losses())
                .extracting(Job.Tally::count)
                .containsExactly(1L);
    }

    @Test
    void shorterWindowsAccountForAllOfTheOpenOne() throws Exception {
        data.start(stream("SLACK 0", "") + OUT + QUERY + "SELECT window_end, COUNT(*) AS n FROM s [TUMBLE 100]");
        send(1, 101, 111, 112, 125);
        data.start(QUERY + "SELECT window_end, COUNT(*) AS n FROM s [TUMBLE 10]");
        send(131);

        awaitRows("window_end,n", "100,1", "110,1", "120,2", "130,1");
    }

    @Test
    void changesOfOpenWindowsAreRetractedAndFinalOnesStand() throws Exception {
        String select = "SELECT window_start, COUNT(*) + %d AS n FROM s [TUMBLE 10] EMIT CHANGES";
        data.start(stream("SLACK 0 LATE 15", "") + OUT + QUERY + select.formatted(100));
        send(1, 11, 30, 16);
        crash();
        data.start(QUERY + select.formatted(200));
        send(17);

        awaitRows(
                "op,window_start,n",
                "insert,0,101",
                "insert,10,101",
                "retract,10,101",
                "insert,10,102",
                "retract,10,102",
                "insert,10,202",
                "retract,10,202",
                "insert,10,203");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRelationIsReplacedAsAWholeOnceTheNewVersionHasAllItsRows(boolean kept) throws Exception {
        String select = "SELECT k, COUNT(*) + %d AS n FROM s [RANGE 100] GROUP BY k EMIT CHANGES";
        data.start(stream("SLACK 0", kept ? "" : ", keep = 'none'") + OUT + QUERY + select.formatted(100));
        send(1, 2, 3);
        data.start(QUERY + select.formatted(200));
        crash();
        send(50, 120, 130);

        Tail.await("one row stood", () -> standing().equals(List.of("a,202")));
    }

    private List<String> standing() {
        var rows = new ArrayList<String>();
        data.read("out.csv")
                .lines()
                .skip(1)
                .map(line -> line.split(",", 2))
                .forEach(change -> assertThat(change[0].equals("insert") ? rows.add(change[1]) : rows.remove(change[1]))
                        .isTrue());
        return rows;
    }

    @Test
    void aColumnThatAnEditAddsVoidsOnlyTheQueriesThatReadIt() throws Exception {
        String evidence = "CREATE OR REPLACE COMPLETENESS ON s WITH (every = '5');";
        String select = "SELECT window_start, %s AS x, COMPLETENESS() AS status FROM s [TUMBLE 10];";
        data.start(stream("SLACK 0", "").replace(", v BIGINT", "")
                + evidence
                + OUT
                + QUERY
                + select.formatted("COUNT(*)"));
        send(0);
        data.start(stream("SLACK 0", "") + evidence + QUERY + select.formatted("COUNT(k)")
                + "CREATE SINK sums WITH (path = 'sums.csv'); INSERT INTO sums " + select.formatted("SUM(v)"));
        send(5, 10, 15, 20);

        awaitRows("window_start,x,status", "0,2,COMPLETE", "10,2,COMPLETE");
        data.awaitFile("sums.csv", "window_start,x,status\n0,1,PARTIAL\n10,2,COMPLETE\n");
    }

    @Test
    void aResultThatLacksAColumnDoesNotReplaceOneThatHadIt() throws Exception {
        String select = "SELECT window_start, CAST(SUM(v) AS BIGINT) AS total FROM s [TUMBLE 10] EMIT CHANGES;";
        data.start(stream("SLACK 5", "") + OUT + QUERY + select);
        send(1, 2, 10);
        data.start(stream("SLACK 5", "").replace("v BIGINT", "v DOUBLE") + QUERY + select);
        send(9, 25, 40);

        awaitRows("op,window_start,total", "insert,0,2", "insert,10,", "insert,20,1");
    }

    @Test
    void aFilterOnANewColumnRetractsNothing() throws Exception {
        String select = "SELECT window_start, COUNT(*) AS n FROM s [TUMBLE 10] %s EMIT CHANGES;";
        data.start(stream("SLACK 0 LATE 100", "").replace(", v BIGINT", "") + OUT + QUERY + select.formatted(""));
        send(1, 2, 10);
        data.start(stream("SLACK 0 LATE 100", "") + QUERY + select.formatted("WHERE v > 0"));
        send(3, 25, 40);
        awaitRows("op,window_start,n", "insert,0,2", "insert,20,1");
    }

    @Test
    void aVersionThatTakesNoLateRowsLeavesTheResultsThatHadThem() throws Exception {
        String select = "SELECT window_start, COUNT(*) AS n FROM s [TUMBLE 10] EMIT CHANGES;";
        data.start(stream("SLACK 0 LATE 100", "") + OUT + QUERY + select);
        send(1, 11, 2);
        data.start(stream("SLACK 0", "") + QUERY + select);
        send(12, 20);
        awaitRows("op,window_start,n", "insert,0,1", "retract,0,1", "insert,0,2", "insert,10,2");
    }

    @Test
    void aResultIsNotRebuiltFromADamagedSegment() throws Exception {
        String select = "SELECT window_start, COUNT(*) + %d AS n FROM s [TUMBLE 10] EMIT CHANGES;";
        data.start(stream("SLACK 0 LATE 100", "") + OUT + QUERY + select.formatted(0));
        send(IntStream.range(0, 2000).map(row -> row / 200).toArray());
        crash();
        send(10);
        crash();
        try (var files = Files.walk(data.folder)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".history")).toList()) {
                Files.write(file, new byte[(int) Files.size(file)]);
            }
        }
        data.start(QUERY + select.formatted(100));
        send(3, 20);
        Tail.await(
                "both versions had given theirs", () -> Set.copyOf(standing()).equals(Set.of("0,2001", "10,101")));
        assertThat(data.warnings).anyMatch(warning -> warning.contains(".history is missing or damaged"));
    }

    @Test
    void withNoHistoryShorterWindowsBeginWhereTheOldOnesEnd() throws Exception {
        String select = "SELECT window_start, window_end, COUNT(*) AS n FROM s [TUMBLE %d]";
        data.start(stream("SLACK 0", ", keep = 'none'") + OUT + QUERY + select.formatted(100));
        send(95);
        data.start(QUERY + select.formatted(30));
        send(110, 130, 205, 240);
        awaitRows("window_start,window_end,n", "0,100,1", "100,200,2", "180,210,1");
    }

    @Test
    void withNoHistoryAViewWithOtherColumnsIsFinishedByItsOldVersion() throws Exception {
        String view =
                "CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT window_start, COUNT(*) AS n%s FROM s [TUMBLE 10];";
        data.start(stream("SLACK 0 LATE 100", ", keep = 'none'") + view.formatted(""));
        send(1, 2, 11);
        data.start(view.formatted(", SUM(v) AS total"));
        crash();
        send(3, 12, 21, 30);
        Tail.await(
                "the view was whole",
                () -> data.select("SELECT * FROM v").equals(List.of("0 3 null", "10 2 null", "20 1 1")));
    }

    @ParameterizedTest
    @ValueSource(ints = {3_600_000, 86_400_000, 604_800_000})
    void aCorrectionRevisesAStreamThatBeginsWithAnInterruption(int late) throws Exception {
        tape.startsInterrupted = true;
        data.start(stream("SLACK 60000 LATE " + late, "").replace("v BIGINT", "v BIGINT, PRIMARY KEY (k, ts)") + OUT
                + QUERY + "SELECT SUM(v) AS total FROM s [TUMBLE 600000] EMIT CHANGES");
        send(0, 1_500_000);
        awaitRows("op,total", "insert,1");
        tape.add(0, "a", 5);
        awaitRows("op,total", "insert,1", "retract,1", "insert,5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLateRowRevisesAtOnceAfterARestart(boolean interrupted) throws Exception {
        tape.startsInterrupted = interrupted;
        data.start(
                stream("SLACK 0 LATE 100", "") + OUT + QUERY + "SELECT COUNT(*) AS n FROM s [TUMBLE 10] EMIT CHANGES");
        send(1, 11);
        crash();
        send(2);
        awaitRows("op,n", "insert,1", "retract,1", "insert,2");
    }

    @Test
    void aShorterSlackDropsTheKeptRowsThatAreNowLate() throws Exception {
        String select = "SELECT window_start, COUNT(*) AS n FROM s [TUMBLE 100];";
        data.start(stream("SLACK 20", "") + OUT + QUERY + select);
        send(30, 29, 15);
        data.start(stream("SLACK 1", "") + QUERY + select);
        send(28, 31, 200);

        awaitRows("window_start,n", "0,3");
    }

    @Test
    void aStreamThatIsEditedWhileWeirIsDownKeepsWhatItHadAcknowledged() throws Exception {
        String stream = "CREATE OR REPLACE STREAM s (ts BIGINT%s) ORDER BY ts SLACK 0 WITH (transport = 'receipts');";
        String select = "SELECT window_start, COUNT(*) AS n FROM s [TUMBLE 10];";
        data.start(stream.formatted("") + OUT + QUERY + select);
        receipts.send(1, 2);
        data.awaitRead(2);
        data.session.query("q").pause();
        receipts.send(3, 4);
        data.crash();
        data.open().start(stream.formatted(", v BIGINT") + QUERY + select);
        receipts.send(5, 10);

        awaitRows("window_start,n", "0,5");
    }

    @Test
    void rowsThatAreStampedOnArrivalAreNotLateAfterAnEditOfTheirStream() throws Exception {
        String stream =
                "CREATE OR REPLACE STREAM s (v BIGINT%s) WITH (transport = 'push', keep = '1 day'); CREATE OR REPLACE QUERY q AS SELECT v FROM s";
        data.start(stream.formatted(""));
        data.session.inlet("s").push(List.of(Column.repeat(Type.BIGINT, 1L, 50_000)));
        data.start(stream.formatted(", w AS v + 1"));
        data.session.inlet("s").pushRow(2);
        data.awaitRead(50_001);

        Tail.await(
                "all was kept",
                () -> data.select("SELECT COUNT(*), MAX(w) FROM HISTORY(s)").equals(List.of("50001 3")));
    }

    @Test
    void replayedRowsMeetTheVersionOfATableThatTheyMetAtFirst() throws Exception {
        Path table = data.folder.resolve("t.csv");
        Files.writeString(table, "k,owner\na,first\n");
        String select =
                "SELECT owner, COUNT(*) + %d AS n FROM (SELECT owner FROM s JOIN t USING (k)) [TUMBLE 10] GROUP BY owner";
        data.start("CREATE TABLE t (k STRING, owner STRING) WITH (path = 't.csv', refresh = '10 ms');"
                + stream("SLACK 0", "") + OUT + QUERY + select.formatted(100));
        send(1, 2);
        Files.move(
                Files.writeString(data.folder.resolve("draft"), "k,owner\na,second\n"),
                table,
                StandardCopyOption.ATOMIC_MOVE);
        Tail.await(
                "the table had changed",
                () -> data.warnings.stream().anyMatch(warning -> warning.contains("t has new rows")));
        send(3);
        crash();
        data.start(QUERY + select.formatted(200));
        send(4, 10);

        awaitRows("owner,n", "first,202", "second,202");
    }

    @ParameterizedTest
    @ValueSource(strings = {"n", "renamed"})
    void anEditedViewHasTheNewVersionsRowsForOpenWindows(String column) throws Exception {
        String view =
                "CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT window_start, COUNT(*) + %d AS %s FROM s [TUMBLE 10];";
        data.start(stream("SLACK 0 LATE 15", "") + view.formatted(100, "n"));
        send(1, 11, 30);
        data.start(view.formatted(200, column));
        send(16);

        List<String> expected = List.of(column.equals("n") ? "0 101" : "0 201", "10 202");
        Tail.await(
                "the view had " + expected, () -> data.select("SELECT * FROM v").equals(expected));
    }
}

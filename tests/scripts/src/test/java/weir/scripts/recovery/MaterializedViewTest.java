package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.problem.ScriptException;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

class MaterializedViewTest {
    private static final String READINGS = """
            CREATE STREAM readings (ts BIGINT, meter STRING, kwh BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push');
            """;
    private static final String TOTALS = """
            CREATE OR REPLACE MATERIALIZED VIEW totals %s AS
              SELECT window_start, meter, %s FROM readings [TUMBLE 10] GROUP BY meter;
            """;
    private static final String SUMS = TOTALS.formatted("", "SUM(kwh) AS kwh");
    private static final String ALL = "SELECT * FROM totals";

    /** So many rows take more heap than a checkpoint writes whole. */
    private static final int MANY = 40_000;

    private SessionInDataFolder weir;

    @BeforeEach
    void open(@TempDir Path folder) {
        weir = new SessionInDataFolder(StockWorkbench.STOCK, folder.resolve("data")).open();
    }

    @AfterEach
    void close() {
        weir.close();
    }

    @Test
    void aLargeViewOutlastsACrashAndLeavesNoFileWhenItIsDropped() throws Exception {
        weir.start(READINGS + SUMS);
        pushMany();
        weir.session.inlet("readings").advance(10);
        weir.awaitRows("SELECT COUNT(*) FROM totals", List.of("" + MANY));
        weir.checkpoint();
        assertThat(stateFiles()).isNotEmpty();

        weir.crash();
        weir.open().resume();

        assertThat(weir.select(ALL + " WHERE meter IN ('m7', 'm39999', 'm7') AND window_start < 5"))
                .containsExactly("0 m39999 1", "0 m7 1");
        assertThat(weir.select(ALL + " LIMIT 3")).hasSize(3);
        weir.start("DROP MATERIALIZED VIEW totals");
        Tail.await("the files were gone", () -> {
            weir.checkpoint();
            return stateFiles().isEmpty();
        });
        assertThat(weir.session.queries()).isEmpty();
    }

    @Test
    void aLookUpReadsOnlyTheRowsThatItWants() throws Exception {
        weir.start(READINGS + TOTALS.formatted("", "window_end, SUM(kwh) AS kwh"));
        for (long time = 0; time < 1000; time += 10) {
            push(time, "a", 1);
            push(time, "b", 1);
        }
        weir.session.inlet("readings").advance(1000);
        weir.awaitRows("SELECT COUNT(*) FROM totals", List.of("200"));

        assertThat(rowsRead("meter = 'b'")).isEqualTo(100);
        assertThat(rowsRead("'b' = meter AND window_start BETWEEN 20 AND 40")).isEqualTo(3);
        assertThat(rowsRead("window_start >= 980")).isEqualTo(4);
        assertThat(rowsRead("window_end = 500")).isLessThanOrEqualTo(4);
    }

    @Test
    void aLaterColumnOfTheGroupIsLookedUpToo() throws Exception {
        weir.start(READINGS + SUMS.replace("SUM(kwh)", "kwh").replace("BY meter", "BY meter, kwh"));
        for (long kwh = 0; kwh < 100; kwh++) {
            push(1, "a", kwh);
            push(1, "b", kwh);
        }
        weir.session.inlet("readings").advance(10);
        weir.awaitRows(ALL + " WHERE kwh = 7", List.of("0 a 7", "0 b 7"));

        assertThat(rowsRead("kwh = 7")).isEqualTo(2);
        assertThat(rowsRead("kwh = 7 AND meter = 'a'")).isEqualTo(1);
    }

    @Test
    void noReaderComesBetweenARetractionAndItsInsertion() throws Exception {
        weir.start(READINGS.replace("SLACK 0", "SLACK 100") + SUMS);
        weir.session.inlet("readings").pushRow(109L, "clock", 0L);
        pushMany();
        String totals = "SELECT COUNT(*) FROM totals WHERE window_start = 0";
        weir.awaitRows(totals, List.of("" + MANY));

        for (int round = 0; round < 3; round++) {
            pushMany();
            assertThat(weir.select(totals)).containsExactly("" + MANY);
        }
    }

    @Test
    void keepDropsTheWindowsThatEndedBeforeIt() throws Exception {
        weir.start(READINGS + TOTALS.formatted("WITH (keep = '25')", "SUM(kwh) AS kwh"));
        for (long time = 0; time <= 60; time += 10) {
            push(time, "a", time);
        }
        weir.awaitRows(ALL, List.of("30 a 30", "40 a 40", "50 a 50"));

        weir.close();
        weir.open().resume();
        weir.start(SUMS);

        assertThat(weir.select(ALL + " WHERE meter = 'a'")).containsExactly("30 a 30", "40 a 40", "50 a 50");
    }

    @Test
    void aCorrectionTakesThePlaceOfItsRowUntilKeepDropsIt() throws Exception {
        weir.start("""
                CREATE STREAM readings (ts BIGINT, meter STRING, kwh BIGINT, PRIMARY KEY (meter, ts))
                  ORDER BY ts SLACK 0 LATE 10 WITH (transport = 'push');
                CREATE MATERIALIZED VIEW totals WITH (keep = '20') AS SELECT * FROM readings;""");
        push(1, "a", 5);
        push(5, "b", 1);
        push(1, "a", 6);
        push(6, "b", 1);
        weir.awaitRows(ALL + " WHERE meter = 'a'", List.of("1 a 6"));
        assertThat(rowsRead("meter = 'a'")).isEqualTo(1);

        weir.session.inlet("readings").advance(100);
        weir.awaitRows(ALL, List.of());
    }

    @Test
    void withNoHistoryAnEditedViewKeepsItsClosedWindowsAndFinishesItsOpenOnes() throws Exception {
        weir.start(READINGS.replace("'push'", "'push', keep = 'none'") + SUMS);
        push(1, "a", 5);
        push(2, "a", 7);
        push(11, "a", 40);
        weir.awaitRows(ALL, List.of("0 a 12"));

        weir.start(TOTALS.formatted("", "MAX(kwh) AS kwh"));
        push(12, "a", 2);
        push(21, "a", 5);
        push(22, "a", 7);
        weir.session.inlet("readings").advance(30);
        weir.awaitRows(ALL, List.of("0 a 12", "10 a 42", "20 a 7"));

        weir.close();
        weir.open().resume();
        assertThat(weir.select(ALL)).containsExactly("0 a 12", "10 a 42", "20 a 7");
    }

    @Test
    void anEditedViewHasItsOpenWindowsAsIfItHadAlwaysRun() throws Exception {
        weir.start(READINGS.replace("SLACK 0", "SLACK 0 LATE 100") + SUMS);
        push(1, "a", 5);
        push(2, "b", 7);
        push(11, "a", 1);
        weir.awaitRows(ALL, List.of("0 a 5", "0 b 7"));

        weir.start(SUMS.replace("GROUP BY", "WHERE meter = 'a' GROUP BY"));
        push(3, "a", 2);
        push(21, "a", 1);

        weir.awaitRows(ALL, List.of("0 a 7", "10 a 1"));
    }

    @Test
    void anAddedColumnIsNullWhereTheHistoryDoesNotReach() throws Exception {
        weir.start(READINGS.replace("'push'", "'push', keep = 'none'") + SUMS);
        push(1, "a", 5);
        weir.session.inlet("readings").advance(10);
        weir.awaitRows(ALL, List.of("0 a 5"));

        weir.start(TOTALS.formatted("", "COUNT(*) AS n, SUM(kwh) AS kwh"));
        push(11, "a", 7);
        push(21, "a", 9);
        weir.session.inlet("readings").advance(30);
        weir.awaitRows(ALL, List.of("0 a null 5", "10 a null 7", "20 a 1 9"));

        weir.close();
        weir.open().resume();
        weir.start(TOTALS.formatted("", "COUNT(*) AS n"));
        assertThat(weir.select(ALL + " WHERE meter = 'a'")).containsExactly("0 a null", "10 a null", "20 a 1");
    }

    @Test
    void aNewViewAndAnEditedOneAreFilledFromTheHistory() throws Exception {
        weir.start(
                READINGS.replace("'push'", "'push', keep = '1000'") + "CREATE QUERY reader AS SELECT * FROM readings");
        push(1, "a", 5);
        push(2, "b", 7);
        push(11, "a", 1);
        weir.awaitRead(3);

        weir.start(SUMS);
        weir.awaitRows(ALL, List.of("0 a 5", "0 b 7"));
        weir.start(TOTALS.formatted("", "COUNT(*) AS n, SUM(kwh) AS kwh")
                .replace("GROUP BY", "WHERE meter = 'a' GROUP BY"));
        push(21, "a", 1);

        weir.awaitRows(ALL, List.of("0 a 1 5", "10 a 1 1"));
    }

    @Test
    void aViewWhoseStreamHasEndedCanStillBeReadAfterARestart() throws Exception {
        weir.start(READINGS + SUMS);
        push(1, "a", 5);
        weir.session.inlet("readings").end();
        weir.await("totals", Query.State.ENDED);

        weir.close();
        weir.open().resume();

        assertThat(weir.select(ALL)).containsExactly("0 a 5");
    }

    @Test
    void aViewThatIsNoLongerKeptUpToDateSaysSo() throws Exception {
        weir.start(READINGS + SUMS);
        weir.session.query("totals").stop();
        weir.await("totals", Query.State.STOPPED);

        assertThatThrownBy(() -> weir.select(ALL)).hasMessageContaining("totals is out of date");
    }

    @Test
    void whatWouldBeWrongOrLoseTheRowsIsRefusedAndChangesNothing() {
        weir.start(READINGS + SUMS);

        Map.of(
                        "SELECT * FROM readings JOIN totals USING (meter)", "reads once and cannot follow",
                        "SELECT SUM(kwh), COMPLETENESS() FROM totals", "select it in the view",
                        "DROP QUERY totals", "DROP VIEW",
                        "CREATE OR REPLACE QUERY totals AS SELECT 1", "DROP VIEW",
                        "DROP STREAM readings", "'totals' is built on 'readings'",
                        "CREATE MATERIALIZED VIEW totals AS SELECT 1", "use CREATE OR REPLACE",
                        "CREATE MATERIALIZED VIEW v WITH (keep = '5') AS SELECT SUM(kwh) FROM readings [TUMBLE 5]",
                                "select window_start")
                .forEach((script, message) -> assertThatThrownBy(() -> weir.start(script), script)
                        .isInstanceOf(ScriptException.class)
                        .hasMessageContaining(message));
        assertThatThrownBy(() -> weir.session.drop("totals")).hasMessageContaining("DROP VIEW");
        assertThat(weir.session.query("totals").status().state()).isEqualTo(Query.State.RUNNING);
    }

    @Test
    void aClusterRefusesALiveViewByName() {
        assertThatThrownBy(() ->
                        StockWorkbench.STOCK.explainDivided(StockWorkbench.script(READINGS + SUMS, weir.folder), 2))
                .hasMessageContaining("totals cannot run on a cluster: it is a materialized view");
    }

    private long rowsRead(String condition) throws InterruptedException {
        try (Job job = weir.session.lookOn(
                StockWorkbench.script(ALL + " WHERE " + condition, weir.folder), weir.warnings::add)) {
            job.start();
            job.await();
            List<Query.Step> steps = job.queries().get(0).steps();
            return steps.get(steps.size() - 1).rows();
        }
    }

    private void push(long time, String meter, long kwh) throws InterruptedException {
        weir.session.inlet("readings").pushRow(time, meter, kwh);
    }

    private void pushMany() throws InterruptedException {
        weir.session
                .inlet("readings")
                .push(List.of(
                        Column.repeat(Type.BIGINT, 9L, MANY),
                        StringColumn.plain(IntStream.range(0, MANY)
                                .mapToObj(meter -> "m" + meter)
                                .toArray(String[]::new)),
                        Column.repeat(Type.BIGINT, 1L, MANY)));
    }

    private List<Path> stateFiles() {
        try (Stream<Path> files = Files.list(weir.folder.resolve("checkpoints/state"))) {
            return files.toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

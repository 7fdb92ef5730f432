package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.problem.ScriptException;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

class KeptHistoryTest {
    private static final String TAPE =
            "CREATE STREAM s (ts BIGINT, k STRING, v BIGINT%s) ORDER BY ts SLACK 0 %s WITH (transport = 'tape', keep = '1000000');";
    private static final String READER = "CREATE QUERY reader AS SELECT ts FROM s WHERE v < 0;";
    private static final int ROWS_PER_PUSH = 10_000;

    private final ReplayableTransport tape = new ReplayableTransport();
    private SessionInDataFolder data;
    private long pushed;

    @BeforeEach
    void open(@TempDir Path folder) {
        data = new SessionInDataFolder(StockWorkbench.STOCK.with(tape), folder.resolve("data"));
    }

    @AfterEach
    void close() {
        data.close();
    }

    @Test
    void crashesNeitherLoseNorDoubleARowAndTheHistoryOutlastsItsConnection() throws Exception {
        data.open().start(TAPE.formatted("", "") + READER);
        for (int round = 0; round < 3; round++) {
            IntStream.range(0, 1100).forEach(unused -> tape.add(tape.lines.size(), "a", 1));
            if (round == 1) {
                data.awaitRead(tape.lines.size());
                data.checkpoint();
            }
            data.crash();
            data.open().resume();
        }
        data.session.drop("reader");
        tape.add(3300, "a", 1);
        data.start(READER);

        Tail.await(
                "all was kept",
                () -> data.select("SELECT MAX(ts) FROM HISTORY(s)").equals(List.of("3300")));
        assertThat(data.select("SELECT COUNT(*), COUNT(DISTINCT ts) FROM HISTORY(s)"))
                .containsExactly("3301 3301");

        data.start("DROP QUERY reader; DROP STREAM s");
        data.start(TAPE.formatted("", ""));
        assertThat(data.select("SELECT ts FROM HISTORY(s)")).isEmpty();
    }

    @Test
    void aStreamThatIsLeftBetweenARowAndItsBookmarkDoesNotReadThatRowAgain() throws Exception {
        tape.bookmarkMillis = 100;
        data.open().start(TAPE.formatted("", "") + READER);
        tape.add(1, "a", 1);
        data.awaitRead(1);
        data.session.drop("reader");
        tape.add(2, "a", 1);
        data.start(READER);

        Tail.await(
                "all was kept",
                () -> data.select("SELECT MAX(ts) FROM HISTORY(s)").equals(List.of("2")));
        assertThat(data.select("SELECT ts FROM HISTORY(s)")).containsExactly("1", "2");
    }

    @Test
    void itHasLateRowsLastVersionsAndEvidence() throws Exception {
        data.open()
                .start(TAPE.formatted(", PRIMARY KEY (k, ts)", "LATE 50")
                        + "CREATE COMPLETENESS ON s WITH (every = '5');" + READER);
        IntStream.of(0, 10, 15, 25, 100).forEach(time -> {
            tape.add(time, "a", 1);
            if (time == 25) {
                tape.add(5, "a", 2);
                tape.add(10, "a", 7);
            }
        });
        tape.add(20, "a", 1);
        data.awaitRead(8);

        assertThat(
                        data.select(
                                "SELECT window_start, SUM(v), COMPLETENESS() FROM HISTORY(s) [TUMBLE 10] WHERE window_start < 30"))
                .containsExactly("0 3 COMPLETE", "10 8 COMPLETE", "20 1 PARTIAL");
    }

    @ParameterizedTest
    @CsvSource({"earliest, '0 2,10 2,20 2'", "15, '10 2,20 2'"})
    void aQueryWithAStartWorksThroughTheHistoryAndGoesOnLive(String start, String rows) throws Exception {
        data.open().start(TAPE.formatted("", "") + READER);
        IntStream.of(1, 2, 11, 16, 21).forEach(time -> tape.add(time, "a", 1));
        data.awaitRead(5);
        data.start("CREATE SINK out WITH (path = 'out.csv', delimiter = ' '); CREATE QUERY q WITH (start = '" + start
                + "') AS INSERT INTO out SELECT window_start, COUNT(*) AS n FROM s [TUMBLE 10]");
        data.crash();
        data.open().resume();
        IntStream.of(22, 30).forEach(time -> tape.add(time, "a", 1));

        data.awaitFile("out.csv", "window_start n\n" + rows.replace(',', '\n') + "\n");
    }

    @Test
    void aNewQuerySeesOpenWindowsFromTheirBeginningAndNoClosedOne() throws Exception {
        data.open()
                .start(TAPE.formatted("", "").replace(", keep = '1000000'", "") + "SELECT SUM(v) FROM s [TUMBLE 10]");
        IntStream.of(1, 11, 12).forEach(time -> tape.add(time, "a", 1));
        data.awaitRead(3);
        Job job = data.session.prepare(StockWorkbench.script(
                "SELECT ts FROM s; SELECT window_start, COUNT(*) FROM s [TUMBLE 10]", data.folder));
        var plain = new Tail(job.queries().get(0));
        Tail windows = Tail.start(job);
        IntStream.of(13, 20).forEach(time -> tape.add(time, "a", 1));

        assertThat(windows.next()).isEqualTo("10 3");
        assertThat(plain.next(2)).containsExactly("13", "20");
    }

    @Test
    void aDamagedSegmentIsReportedAndVoidUnlessAConditionOnTimeSkipsIt() throws Exception {
        data.settings.put("max_history", "1 MB");
        pushRandomRows(", keep = '1000000'", "SELECT ts FROM s WHERE v < 0", 4);
        List<Path> segments = segments();
        assertThat(segments).hasSize(4);
        Files.write(segments.get(1), new byte[100]);

        assertThat(data.select("SELECT COUNT(*) FROM HISTORY(s) WHERE ts BETWEEN 25000 AND 25999"))
                .containsExactly("1000");
        assertThat(data.select("SELECT COUNT(*) FROM HISTORY(s) [TUMBLE 5000] WHERE window_start < 6000"))
                .containsExactly("5000", "5000");
        assertThat(data.warnings).isEmpty();
        assertThat(data.select("SELECT COUNT(*), COMPLETENESS() FROM HISTORY(s) [TUMBLE 20000]"))
                .containsExactly("10000 PARTIAL", "20000 COMPLETE");
        assertThat(data.warnings)
                .as("the select's and the session's")
                .filteredOn(warning -> warning.contains(
                        segments.get(1).getFileName() + " is missing or damaged; 10000 rows are left out"))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "nulls = '-999' | 2 0 0",
                "decimal = ',' | 2 2 0",
                "encoding = 'latin-1' | 2 0 2",
                "on_error = 'null' | 2 2 2"
            })
    void anOptionThatReadsValuesInAnotherWayVoidsJustItsColumnsAndKeepsTheTimes(String option, String counts)
            throws Exception {
        data.open().start(TAPE.formatted("", "") + READER);
        tape.add(1, "a", 1);
        tape.add(2, "a", -999);
        data.awaitRead(2);
        data.start("DROP QUERY reader; " + edited(option));

        assertThat(data.select("SELECT COUNT(*), COUNT(k), COUNT(v) FROM HISTORY(s)"))
                .containsExactly(counts);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void uniqueRemembersItsKeysOverAnEditOfItsStream(boolean whileDown) throws Exception {
        String unique = "unique = 'k, ts'";
        data.open().start(edited(unique) + READER);
        tape.add(1, "a", 1);
        tape.add(1, "b", 1);
        data.awaitRead(2);
        if (whileDown) {
            data.start("DROP QUERY reader");
            data.checkpoint();
            data.crash();
            data.open();
        }
        data.start(edited(unique + ", nulls = '-999'").replace("v BIGINT", "v BIGINT, w BIGINT")
                + READER.replace("CREATE", "CREATE OR REPLACE"));
        tape.add(1, "a", 1);
        tape.add(2, "a", 1);

        data.awaitRows("SELECT ts FROM HISTORY(s)", List.of("1", "1", "2"));
    }

    @ParameterizedTest
    @CsvSource({"', keep = ''none''', 0", "'', 0", "', keep = ''5000''', 1"})
    void aShorterKeepFreesTheDiskThoughNoQueryReadsTheStream(String keep, int left) throws Exception {
        data.settings.put("max_history", "1 MB");
        pushRandomRows(", keep = '1000000'", "SELECT ts FROM s WHERE v < 0", 2);
        data.start("DROP QUERY q");
        data.checkpoint();
        assertThat(segments()).hasSize(2);
        data.start("CREATE OR REPLACE STREAM s (ts BIGINT, v BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push'"
                + keep + ")");
        data.checkpoint();

        Tail.await("the segments were deleted", () -> segments().size() == left);
    }

    private static String edited(String options) {
        return TAPE.formatted("", "").replace("CREATE", "CREATE OR REPLACE").replace("keep =", options + ", keep =");
    }

    @Test
    void theOldestGoesWhenMaxHistoryIsPassed() throws Exception {
        data.settings.put("max_history", "200 KB");
        pushRandomRows(", keep = '1000000'", "SELECT ts FROM s WHERE v < 0", 4);

        assertThat(data.select("SELECT MIN(ts), MAX(ts) FROM HISTORY(s)")).containsExactly("20000 39999");
        assertThat(data.warnings).anyMatch(warning -> warning.contains("max_history"));
    }

    @ParameterizedTest
    @CsvSource({
        "'', SELECT COUNT(*) FROM s [TUMBLE 25000], 20000",
        "', keep = ''15000''', SELECT ts FROM s WHERE v < 0, 20000",
        "', keep = ''none''', SELECT COUNT(*) FROM s [TUMBLE 25000], null",
        "'', SELECT ts FROM s WHERE v < 0, null"
    })
    void nothingIsKeptForLongerThanAWindowOrAnOptionAsks(String keep, String select, String first) throws Exception {
        data.settings.put("max_history", "1 MB");
        pushRandomRows(keep, select, 4);

        assertThat(data.select("SELECT MIN(ts) FROM HISTORY(s)")).containsExactly(first);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "CREATE QUERY q WITH (strat = 'earliest') AS SELECT * FROM s | start",
                "CREATE QUERY q WITH (start = 'noon') AS SELECT * FROM s | 'earliest' or a tick",
                "SELECT * FROM HISTORY(s, s) | one live stream",
                "CREATE STREAM t (v BIGINT) WITH (transport = 'tape', keep = 'ever') | or 'none'"
            })
    void mistakesAreExplained(String statement, String words) {
        data.open().start(TAPE.formatted("", ""));

        assertThatThrownBy(() -> data.start(statement))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining(words);
        try (Session plain = data.bench.engine().open(Map.of(), warning -> {})) {
            assertThatThrownBy(() -> plain.prepare(
                            StockWorkbench.script(TAPE.formatted("", "") + "SELECT * FROM HISTORY(s)", data.folder)))
                    .hasMessageContaining("data folder");
        }
    }

    /** Each push takes about 80 KB, and so fills a segment of a small history. */
    private void pushRandomRows(String options, String select, int pushes) throws InterruptedException {
        data.open()
                .start("CREATE STREAM s (ts BIGINT, v BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push'" + options
                        + "); CREATE COMPLETENESS ON s WITH (every = '1'); CREATE QUERY q AS " + select);
        data.checkpoint();
        var random = new SplittableRandom(1);
        for (int push = 0; push < pushes; push++) {
            data.session
                    .inlet("s")
                    .push(List.of(
                            new LongColumn(
                                    Type.BIGINT,
                                    LongStream.range(pushed, pushed + ROWS_PER_PUSH)
                                            .toArray(),
                                    null),
                            new LongColumn(
                                    Type.BIGINT,
                                    random.longs(ROWS_PER_PUSH, 0, Long.MAX_VALUE)
                                            .toArray(),
                                    null)));
            pushed += ROWS_PER_PUSH;
            Tail.await(
                    "the rows were read",
                    () -> data.session.query("q").figures().watermark() == pushed - 1);
            data.checkpoint();
        }
        data.checkpoint();
    }

    /** The oldest first. */
    private List<Path> segments() {
        try (Stream<Path> files = Files.list(data.folder.resolve("checkpoints/attachments"))) {
            return files.filter(file -> file.toString().endsWith(".history"))
                    .sorted(Comparator.comparingLong(file -> file.toFile().lastModified()))
                    .toList();
        } catch (IOException unlisted) {
            throw new UncheckedIOException(unlisted);
        }
    }
}

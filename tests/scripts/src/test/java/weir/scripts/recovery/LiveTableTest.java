package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.problem.ScriptException;
import weir.kit.Outcome;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** Tables with a PRIMARY KEY, on a file that is read once or followed. */
class LiveTableTest {
    private static final String COLUMNS = "CREATE TABLE fleet (k STRING, line BIGINT, PRIMARY KEY (k))";
    private static final String FINITE = COLUMNS + " WITH (path = 'fleet.csv', deleted = 'line IS NULL');";
    private static final String FOLLOWED = FINITE.replace("deleted", "follow = true, deleted");
    private static final String STREAM =
            "CREATE STREAM s (ts BIGINT, k STRING) ORDER BY ts SLACK 0 WITH (transport = 'push');";
    private static final String JOIN = "SELECT ts, line FROM s LEFT JOIN fleet ON s.k = fleet.k";

    private SessionInDataFolder data;

    @BeforeEach
    void open(@TempDir Path folder) {
        data = new SessionInDataFolder(StockWorkbench.STOCK, folder.resolve("data")).open();
    }

    @AfterEach
    void close() {
        data.close();
    }

    @Test
    void theLastRowOfEachKeyStandsUnlessItDeletes() throws Exception {
        var random = new Random(Long.getLong("seed", 1));
        var expected = new TreeMap<String, Long>();
        var text = new StringBuilder("k,line\n");
        for (long row = 0; row < 100_000; row++) {
            String key = "k" + random.nextInt(500);
            Long line = random.nextInt(4) == 0 ? null : row;
            expected.compute(key, (same, earlier) -> line);
            text.append(key).append(',').append(line == null ? "" : line).append('\n');
        }
        append(text.toString());

        for (String table : List.of(FINITE, FOLLOWED)) {
            assertThat(StockWorkbench.run(table + "SELECT k, line FROM fleet ORDER BY k", data.folder)
                            .rows())
                    .containsExactlyElementsOf(expected.entrySet().stream()
                            .map(row -> List.<Object>of(row.getKey(), row.getValue()))
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"a,soon | fleet.csv:3", ",2 | k is empty"})
    void aFiniteTableStopsAtARowThatCannotReplace(String row, String message) throws Exception {
        append("k,line\na,1\n" + row + "\n");
        assertThatThrownBy(() -> StockWorkbench.run(FINITE + "SELECT * FROM fleet", data.folder))
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "CREATE TABLE t (k STRING) WITH (path = 'a.csv', follow = true) | as in PRIMARY KEY (k)",
                COLUMNS + " WITH (transport = 'push') | be read again",
                COLUMNS + " WITH (path = '-', follow = true) | be read again",
                COLUMNS + " WITH (path = 'a.csv', follow = true, refresh = '1 s') | leave refresh out",
                COLUMNS + " WITH (path = 'a.csv', on_error = 'null') | leave on_error out"
            })
    void aTableThatCouldNotBeKeptRightIsRefused(String statement, String message) {
        assertThatThrownBy(() -> data.start(statement))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining(message);
    }

    @Test
    void onAClusterAFiniteTableKeepsItsLastRowsAndALiveOneIsRefusedByName() throws Exception {
        append("k,line\na,1\na,2\n");
        Files.writeString(data.folder.resolve("s.csv"), "ts,k\n1,a\n");
        String query = "CREATE STREAM s (ts BIGINT, k STRING) ORDER BY ts WITH (path = 's.csv');" + JOIN;

        assertThat(divided(FINITE + query).rows()).containsExactly(List.of(1L, 2L));
        assertThatThrownBy(() -> divided(FOLLOWED + query)).hasMessageContaining("the table fleet follows a source");
    }

    private Outcome divided(String script) {
        return StockWorkbench.STOCK.runDivided(StockWorkbench.script(script, data.folder), Map.of(), 2, 1);
    }

    @Test
    void aStreamWaitsForTheTableAndThenMeetsItsChangesButNotItsBadRows() throws Exception {
        Tail joined = start(STREAM + FOLLOWED + JOIN);
        push(1, "a");
        append("k,line\na,1\nb,1\na,2\n");
        assertThat(joined.next()).isEqualTo("1 2");

        change("a,soon\n,7\nb,\nc,3\n");
        push(2, "a");
        push(3, "b");
        push(4, "c");
        assertThat(joined.next(3)).containsExactly("2 2", "3 null", "4 3");
        assertThat(data.warnings).anyMatch(warning -> warning.contains("fleet.csv:5: fleet has set a row aside"));
    }

    @Test
    void aSecondQueryHasTheKeysOfAFileThatHasSinceBeenCutBack() throws Exception {
        append("k,line\na,1\nb,1\n");
        Tail first = start(STREAM + FOLLOWED + JOIN);
        push(1, "a");
        assertThat(first.next()).isEqualTo("1 1");
        Files.writeString(data.folder.resolve("fleet.csv"), "");
        change("k,line\nc,2\n");

        assertThat(start("SELECT k FROM fleet ORDER BY k").next(3)).containsExactly("a", "b", "c");
    }

    @Test
    void anEmptyFileIsAnEmptyTable() throws Exception {
        append("");
        Tail joined = start(STREAM + FOLLOWED + JOIN);
        push(1, "a");
        assertThat(joined.next()).isEqualTo("1 null");
    }

    @Test
    void theRowsUnderAHeaderThatLacksAColumnAreSetAside() throws Exception {
        append("k,lane\na,1\n");
        Tail joined = start(STREAM + FOLLOWED + JOIN);
        push(1, "a");
        assertThat(joined.next()).isEqualTo("1 null");
        assertThat(data.warnings).anyMatch(warning -> warning.contains("has set a row aside"));
    }

    @Test
    void itIsARosterThatGainsAndLosesDevices() throws Exception {
        append("k,line\na,1\nb,1\n");
        Tail labels = start(STREAM + FOLLOWED + """
                CREATE HIERARCHY ON s (line, k) FROM fleet; CREATE COMPLETENESS ON s WITH (every = '10');
                SELECT window_start, line, COMPLETENESS() FROM s [TUMBLE 10] GROUP BY line""");
        push(0, "a");
        push(10, "a");
        assertThat(labels.next()).isEqualTo("0 1 PARTIAL");

        change("b,\nc,2\n");
        push(20, "a");
        push(20, "c");
        data.session.inlet("s").advance(30);
        assertThat(labels.next(3)).containsExactly("10 1 PARTIAL", "20 1 COMPLETE", "20 2 COMPLETE");
    }

    @Test
    void aRestartKeepsTheKeysOfARotatedFileAndCatchesUpBeforeAnyStream() throws Exception {
        append("k,line\na,1\nb,1\n");
        data.start(STREAM + FOLLOWED + "CREATE SINK o WITH (path = 'out.csv'); INSERT INTO o " + JOIN);
        push(1, "a");
        data.awaitFile("out.csv", "ts,line\n1,1\n");
        data.close();
        Files.delete(data.folder.resolve("fleet.csv"));
        append("k,line\nb,2\n");

        data.open().resume();
        push(2, "a");
        push(3, "b");
        data.awaitFile("out.csv", "ts,line\n1,1\n2,1\n3,2\n");
        change("a,\n");
        data.checkpoint();
        data.crash();
        append("b,3\n");

        data.open().resume();
        push(4, "a");
        push(5, "b");
        data.awaitFile("out.csv", "ts,line\n1,1\n2,1\n3,2\n4,\n5,3\n");
    }

    private Tail start(String script) {
        return Tail.start(data.session.prepare(StockWorkbench.script(script, data.folder)));
    }

    private void push(long time, String key) throws InterruptedException {
        data.session.inlet("s").pushRow(time, key);
    }

    private void append(String text) throws IOException {
        Files.writeString(data.folder.resolve("fleet.csv"), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private void change(String rows) throws Exception {
        data.warnings.clear();
        append(rows);
        Tail.await(
                "the query had the change",
                () -> data.warnings.stream().anyMatch(warning -> warning.contains("has new rows")));
    }
}

package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** The folders of {@code partition_by} and {@code roll}, as DuckDB reads them. */
class PartitionedFilesTest {
    private static final String PUSHED = "CREATE STREAM s (k STRING, n BIGINT) WITH (transport = 'push');";
    private static Connection duckDb;

    @TempDir
    Path folder;

    @BeforeAll
    static void connect() throws SQLException {
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duckDb.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "json", "csv.gz", "json.gz"})
    void everyFormatHasEachRowInItsPartitionAcrossRolls(String extension) throws Exception {
        List<String> rows = numbered(600);
        runOn(rows, "path = 'out." + extension + "', partition_by = 'k', roll = '300 B'");

        Path out = folder.resolve("out." + extension);
        assertThat(read("k, n", out + "/*/*." + extension)).containsExactlyElementsOf(rows);
        assertThat(visibleIn(out))
                .hasSizeGreaterThan(3)
                .allSatisfy(file -> assertThat(Files.size(out.resolve(file))).isLessThan(400));
    }

    @Test
    void anyTextComesBackAndStaysInsideTheFolder() throws Exception {
        List<String> texts = List.of(
                "../../up",
                "..",
                "/root",
                "a=b",
                "a\\b",
                "50%",
                "%2F",
                "two words",
                "a+b",
                "Zürich",
                "東京",
                "x*?[",
                "NULL",
                "__HIVE_DEFAULT_PARTITION__",
                "line\nbreak",
                "it's");
        Files.writeString(
                folder.resolve("in.csv"),
                IntStream.range(0, texts.size())
                        .mapToObj(row -> '"' + texts.get(row) + "\"," + row + "\n")
                        .collect(Collectors.joining("", "k,n\n", ",99\n")));
        run("CREATE TABLE t (k STRING, n BIGINT) WITH (path = 'in.csv');"
                + "CREATE SINK o WITH (path = 'a/out', partition_by = 'k'); INSERT INTO o SELECT * FROM t");

        assertThat(read("k", folder + "/a/out/*/*.csv").subList(0, texts.size()))
                .containsExactlyElementsOf(texts);
        assertThat(visibleIn(folder.resolve("a")))
                .hasSize(texts.size() + 1)
                .allMatch(file -> file.matches("out/k=[^/]+/part-\\d+\\.csv"))
                .contains("out/k=..%2F..%2Fup/part-00000001.csv", "out/k=__HIVE_DEFAULT_PARTITION__/part-00000017.csv");
    }

    @Test
    void daysAndHoursAreLocalAndTheRepeatedHourHasItsOwnFolder() throws Exception {
        Files.writeString(folder.resolve("in.csv"), "ts,n\n2024-10-27T00:30Z,1\n2024-10-27T01:30Z,2\n");
        run(
                "SET time_zone = 'Europe/Berlin'; CREATE STREAM s (ts TIMESTAMP, n BIGINT) ORDER BY ts WITH (path = 'in.csv');"
                        + "CREATE SINK o WITH (path = 'out', partition_by = 'day, ts');"
                        + "INSERT INTO o SELECT DATE(ts) AS day, ts, n FROM s");

        assertThat(visibleIn(folder.resolve("out")))
                .containsExactly(
                        "day=2024-10-27/ts=2024-10-27 02%3A30%3A00+01%3A00/part-00000002.csv",
                        "day=2024-10-27/ts=2024-10-27 02%3A30%3A00/part-00000001.csv");
        assertThat(read("typeof(day), n", folder + "/out/*/*/*.csv")).containsExactly("DATE,1", "DATE,2");
    }

    @Test
    void aSecondRunReplacesOnlyTheFirstOnesFilesAndOneThatFailsLeavesThem() throws Exception {
        runOn(numbered(30), "path = 'out', partition_by = 'k', roll = '20 B'");
        Files.writeString(folder.resolve("out/k=k0/notes.txt"), "mine");
        runOn(List.of("k1,7"), "path = 'out', partition_by = 'k'");
        assertThatThrownBy(() -> runOn(List.of("k2,8", "k".repeat(300) + ",9"), "path = 'out', partition_by = 'k'"))
                .hasMessageContaining("longer than 255 bytes");

        assertThat(visibleIn(folder.resolve("out"))).containsExactly("k=k0/notes.txt", "k=k1/part-00000001.csv");
        assertThat(folder.resolve("out/k=k2")).doesNotExist();
        assertThat(read("k, n", folder + "/out/*/*.csv")).containsExactly("k1,7");
    }

    @Test
    void aClusterWritesEachRowOnceAcrossASavepoint() throws Exception {
        List<String> rows = numbered(300);
        Files.writeString(folder.resolve("in.csv"), "k,n\n" + String.join("\n", rows) + "\n");
        Script script = StockWorkbench.script(
                "CREATE STREAM s (k STRING, n BIGINT) ORDER BY n SLACK 0 WITH (path = 'in.csv'); SET batch_size = 20;"
                        + "CREATE SINK o WITH (path = 'out', partition_by = 'k', roll = '100 B'); INSERT INTO o SELECT * FROM s",
                folder);
        var saved = StockWorkbench.STOCK.stopDivided(script, Map.of(), 3, 100);
        StockWorkbench.STOCK.resumeDivided(script, Map.of(), saved, 1);

        assertThat(read("k, n", folder + "/out/*/*.csv")).containsExactlyElementsOf(rows);
    }

    @Test
    void aChangeGoesToThePartitionOfItsRow() throws Exception {
        Files.writeString(folder.resolve("in.csv"), "n,k\n1,a\n2,b\n11,b\n3,a\n");
        run("CREATE STREAM s (n BIGINT, k STRING) ORDER BY n SLACK 10 WITH (path = 'in.csv');"
                + "CREATE SINK o WITH (path = 'out', partition_by = 'k');"
                + "INSERT INTO o SELECT k, COUNT(*) AS c FROM s [TUMBLE 10] GROUP BY k EMIT CHANGES");

        assertThat(Files.readString(folder.resolve("out/k=a/part-00000001.csv")).lines())
                .containsExactly("op,c", "insert,1", "retract,1", "insert,2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "partition_by = 'kk' | did you mean 'k'",
                "partition_by = 'k, n' | leaves none for the files",
                "partition_by = 'k, K' | each column once",
                "partition_by = '' | one or more",
                "roll = '100' | a time, a size or both",
                "roll = '0 MB' | a time, a size or both",
                "roll = '1 hour, 2 hours' | a time, a size or both"
            })
    void aWrongOptionIsRefusedBeforeAnythingIsWritten(String option, String message) {
        assertThatThrownBy(() -> runOn(numbered(1), "path = 'out', " + option))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining(message);
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aFolderThatAnInputReadsIsRefused() throws Exception {
        runOn(numbered(3), "path = 'out', roll = '1 MB'");
        assertThatThrownBy(() -> run("CREATE STREAM s (n BIGINT) WITH (path = 'out');"
                        + "CREATE SINK o WITH (path = 'out', roll = '1 MB'); INSERT INTO o SELECT * FROM s"))
                .hasMessageContaining("reads files that the sink o writes");
    }

    @Test
    void aQuietQueryFinishesItsFilesWhenTheirTimeIsUpAndGoesOnAfterARowWithNoFolder() throws Exception {
        try (Session session = StockWorkbench.STOCK.engine().open(Map.of(), warning -> {})) {
            session.deploy(live("roll = '200 ms'", "n", folder)).start();
            session.inlet("s").pushRow("k".repeat(300), 0L);
            session.inlet("s").pushRow("a", 1L);
            Tail.await("a file showed", () -> !visibleIn(folder.resolve("out")).isEmpty());

            assertThat(read("k, n", folder + "/out/*/*.json")).containsExactly("a,1");
            assertThat(session.query("q").status().state()).isEqualTo(Query.State.RUNNING);
        }
    }

    @Test
    void eachRowIsThereOnceAcrossCrashesRestartsAndEdits() throws Exception {
        var random = new Random(Long.getLong("seed", 1));
        var expected = new ArrayList<String>();
        var data = new SessionInDataFolder(StockWorkbench.STOCK, folder.resolve("data")).open();
        try (data) {
            data.session.deploy(live("roll = '1 hour, 60 B'", "n", data.folder)).start();
            for (int round = 0; round < Integer.getInteger("trials", 8); round++) {
                long before = data.session.query("q").figures().rows();
                int count = 1 + random.nextInt(12);
                for (int row = 0; row < count; row++) {
                    String key = "k" + random.nextInt(3);
                    data.session.inlet("s").pushRow(key, (long) expected.size());
                    expected.add(key + "," + expected.size());
                }
                Tail.await(
                        "the rows were given",
                        () -> data.session.query("q").figures().rows() == before + count);
                data.checkpoint();
                Thread.sleep(random.nextInt(20));
                if (round % 4 == 3) {
                    data.session
                            .deploy(live(
                                    "roll = '" + (50 + round / 8) + " B'", "n + " + round + " - " + round, data.folder))
                            .start();
                    continue;
                }
                if (round % 4 == 2) {
                    data.close();
                } else {
                    data.crash();
                }
                data.open().resume();
            }
        }
        assertThat(read("k, n", data.folder + "/out/*/*.json")).containsExactlyElementsOf(expected);
    }

    private static Script live(String roll, String value, Path in) {
        return new Script(
                "a.cql",
                PUSHED + "CREATE SINK o WITH (path = 'out', format = 'json', partition_by = 'k', " + roll + ");"
                        + "CREATE QUERY q AS INSERT INTO o SELECT k, " + value + " AS n FROM s",
                in);
    }

    private static List<String> numbered(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(row -> "k" + row % 3 + "," + row)
                .toList();
    }

    private void runOn(List<String> rows, String options) throws IOException {
        Files.writeString(folder.resolve("in.csv"), "k,n\n" + String.join("\n", rows) + "\n");
        run("CREATE STREAM s (k STRING, n BIGINT) WITH (path = 'in.csv');" + "CREATE SINK o WITH (" + options
                + "); INSERT INTO o SELECT k, n FROM s");
    }

    private void run(String script) {
        StockWorkbench.run(script, folder);
    }

    /** In the order of the column n. */
    private static List<String> read(String columns, String glob) throws SQLException {
        String reader = glob.contains(".json") ? "read_json" : "read_csv";
        var rows = new ArrayList<String>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery("SELECT CONCAT_WS(',', " + columns + ") FROM " + reader + "('"
                        + glob + "', hive_partitioning = true) ORDER BY n")) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }

    private static List<String> visibleIn(Path root) {
        try (Stream<Path> files = Files.exists(root) ? Files.walk(root) : Stream.of()) {
            return files.filter(file -> !file.getFileName().toString().startsWith(".") && Files.isRegularFile(file))
                    .map(file -> root.relativize(file).toString())
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException renamedMeanwhile) {
            return List.of();
        }
    }
}

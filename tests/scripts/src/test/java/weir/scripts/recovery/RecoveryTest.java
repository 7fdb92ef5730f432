package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Defined;
import weir.api.engine.Query;
import weir.api.syntax.Script;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

class RecoveryTest {
    private static final String SUMS = """
            CREATE STREAM s (ts BIGINT, k STRING, v BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'tape');
            CREATE SINK sums WITH (path = 'sums.csv');
            CREATE QUERY q AS INSERT INTO sums SELECT window_end, SUM(v) AS total FROM s [TUMBLE 10];
            """;
    private static final String HEADER = "window_end,total\n";

    private final ReplayableTransport transport = new ReplayableTransport();
    private SessionInDataFolder sessionFolder;

    @BeforeEach
    void open(@TempDir Path folder) {
        sessionFolder = new SessionInDataFolder(StockWorkbench.STOCK.with(transport), folder.resolve("data")).open();
    }

    @AfterEach
    void close() {
        sessionFolder.close();
    }

    /** Leaves one window written, and 2 in the next. */
    private void startSums() throws InterruptedException {
        sessionFolder.start(SUMS);
        transport.add(1, "a", 1);
        transport.add(11, "a", 2);
        sessionFolder.awaitFile("sums.csv", HEADER + "10,1\n");
    }

    private void finishSums() throws InterruptedException {
        transport.add(12, "a", 4);
        transport.add(21, "a", 8);
        sessionFolder.awaitFile("sums.csv", HEADER + "10,1\n20,6\n");
    }

    /** With no result waiting, only the interval calls for a checkpoint. The default would outlast the test's patience. */
    @Test
    void aScriptSetsTheIntervalOfCheckpoints() throws Exception {
        sessionFolder.start("SET checkpoint_interval = '10 ms';" + SUMS);
        var written = new HashSet<Path>();
        for (long rows = 0; written.size() < 15; rows++) {
            transport.add(1, "a", 1);
            sessionFolder.awaitRead(rows + 1);
            written.addAll(sessionFolder.checkpoints());
            assertThat(rows).as("rows before 15 checkpoints").isLessThan(1000);
        }
    }

    @Test
    void aCloseEndsNoWindowAndTheNextSessionHasTheCatalogAndTheState() throws Exception {
        startSums();
        sessionFolder.start("SET time_zone = 'Asia/Tokyo'; CREATE VIEW big AS SELECT * FROM s WHERE v > 3");
        sessionFolder.close();
        assertThat(sessionFolder.read("sums.csv")).isEqualTo(HEADER + "10,1\n");

        sessionFolder.open();
        assertThat(sessionFolder.session.catalog()).extracting(Defined::name).containsExactly("s", "sums", "big");
        assertThat(sessionFolder.session.zone()).hasToString("Asia/Tokyo");
        assertThatThrownBy(() -> sessionFolder.start("CREATE QUERY q AS SELECT * FROM big"))
                .hasMessageContaining("already");
        sessionFolder.resume();
        finishSums();
        assertThat(sessionFolder.session.intakes().get(0).read()).isEqualTo(4);
        assertThat(sessionFolder.warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"torn", "flipped", "empty", "zeros"})
    void aDamagedNewestCheckpointGivesWayToTheOneBefore(String damage) throws Exception {
        startSums();
        sessionFolder.crash();
        Path newest =
                sessionFolder.checkpoints().get(sessionFolder.checkpoints().size() - 1);
        byte[] bytes = Files.readAllBytes(newest);
        bytes[bytes.length / 2] ^= 1;
        Files.write(
                newest,
                switch (damage) {
                    case "torn" -> Arrays.copyOf(bytes, bytes.length / 2);
                    case "empty" -> new byte[0];
                    case "zeros" -> new byte[bytes.length];
                    default -> bytes;
                });

        sessionFolder.open().resume();
        finishSums();
        assertThat(sessionFolder.warnings)
                .singleElement()
                .asString()
                .contains(newest + " is damaged", "the checkpoint before");
    }

    @Test
    void withBothCopiesDamagedItRefusesAndChangesNothing() throws Exception {
        startSums();
        sessionFolder.crash();
        List<Path> files = sessionFolder.checkpoints();
        for (Path file : files.subList(files.size() - 2, files.size())) {
            Files.writeString(file, "no");
        }
        assertThatThrownBy(sessionFolder::open)
                .hasMessageContainingAll("is damaged", "backup", "may write results twice");
        assertThat(sessionFolder.checkpoints()).isEqualTo(files);

        for (Path file : files.subList(files.size() - 2, files.size())) {
            Files.delete(file);
        }
        sessionFolder.open().resume();
        transport.add(12, "a", 4);
        transport.add(21, "a", 8);
        Tail.await(
                "the second window came", () -> sessionFolder.read("sums.csv").endsWith("20,6\n"));
        assertThat(sessionFolder.read("sums.csv").lines().distinct()).containsExactly(HEADER.strip(), "10,1", "20,6");
    }

    @Test
    void aFolderServesOneSessionAtATime() {
        assertThatThrownBy(() -> StockWorkbench.STOCK.engine().open(sessionFolder.folder, Map.of(), warning -> {}))
                .hasMessageContaining("another Weir is using");
    }

    @ParameterizedTest
    @ValueSource(strings = {"checkpoints/draft", "sink"})
    void aFullDiskStopsIntakeUntilThereIsRoom(String place) throws Exception {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full));
        Path link = sessionFolder.folder.resolve(place.equals("sink") ? "sums.csv" : place);
        sessionFolder.checkpoint();
        if (place.equals("sink")) {
            Files.createSymbolicLink(link, full);
            sessionFolder.start(SUMS);
        } else {
            sessionFolder.start(SUMS);
            sessionFolder.close();
            sessionFolder.open();
            Files.createSymbolicLink(link, full);
            new Thread(sessionFolder::resume).start();
        }
        transport.add(1, "a", 1);
        transport.add(11, "a", 2);
        sessionFolder.await("q", Query.State.SUSPENDED);
        assertThat(sessionFolder.session.query("q").status().reason()).contains("is full", "when there is room");
        long read = sessionFolder.session.intakes().get(0).read();
        transport.add(12, "a", 4);
        transport.add(21, "a", 8);
        Thread.sleep(100);
        assertThat(sessionFolder.session.intakes().get(0).read()).isEqualTo(read);

        Files.delete(link);
        sessionFolder.awaitFile("sums.csv", HEADER + "10,1\n20,6\n");
        sessionFolder.await("q", Query.State.RUNNING);
    }

    @Test
    void whatASourceCannotReplayIsVoidWhateverIsStated() throws Exception {
        StockWorkbench.write(sessionFolder.folder.resolve("fleet.csv"), "k\na\n");
        StockWorkbench.write(sessionFolder.folder.resolve("said.csv"), "k,since,until\na,0,100\n");
        sessionFolder.start("""
                CREATE TABLE fleet (k STRING) WITH (path = 'fleet.csv');
                CREATE TABLE said (k STRING, since BIGINT, until BIGINT) WITH (path = 'said.csv');
                CREATE STREAM s (ts BIGINT, k STRING) ORDER BY ts SLACK 0 WITH (transport = 'push');
                CREATE HIERARCHY ON s (k) FROM fleet;
                CREATE COMPLETENESS ON s FROM said;
                CREATE SINK counts WITH (path = 'counts.csv');
                INSERT INTO counts SELECT window_end, COUNT(*) AS n, COMPLETENESS() AS label FROM s [TUMBLE 10] INCLUDE EMPTY;
                """);
        sessionFolder.session.inlet("s").pushRow(1, "a");
        sessionFolder.session.inlet("s").pushRow(11, "a");
        sessionFolder.awaitFile("counts.csv", "window_end,n,label\n10,1,COMPLETE\n");
        sessionFolder.crash();

        sessionFolder.open().resume();
        for (int time : List.of(35, 41, 51)) {
            sessionFolder.session.inlet("s").pushRow(time, "a");
        }
        sessionFolder.awaitFile(
                "counts.csv",
                "window_end,n,label\n10,1,COMPLETE\n20,1,PARTIAL\n30,0,UNKNOWN\n40,1,PARTIAL\n50,1,COMPLETE\n");
    }

    @Test
    void anEndThatWasPushedOutlastsACleanStop() throws Exception {
        sessionFolder.start("""
        CREATE STREAM s (ts BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push');
        CREATE SINK counts WITH (path = 'counts.csv');
        CREATE QUERY q AS INSERT INTO counts SELECT COUNT(*) AS n FROM s [TUMBLE 10];
        """);
        sessionFolder.session.query("q").pause();
        sessionFolder.session.inlet("s").pushRow(1);
        sessionFolder.session.inlet("s").end();
        sessionFolder.session.close();

        sessionFolder.open().resume();
        sessionFolder.session.query("q").resume();
        sessionFolder.awaitFile("counts.csv", "n\n1\n");
    }

    @Test
    void aBacklogSpillsToDiskAndOutlastsACrash() throws Exception {
        sessionFolder.start(
                "SET spool_memory = '2 KB';" + SUMS + "CREATE QUERY other AS SELECT COUNT(*) FROM s [TUMBLE 10]");
        sessionFolder.session.query("q").pause();
        var expected = new StringBuilder(HEADER);
        for (int time = 0; time <= 300; time++) {
            transport.add(time, "a", 1);
            if (time % 10 == 0 && time > 0) {
                expected.append(time).append(",10\n");
                sessionFolder.awaitRead(time + 1);
            }
        }
        sessionFolder.checkpoint();
        Path attachments = Path.of("checkpoints/attachments");
        assertThat(sessionFolder.folder.resolve(attachments)).isDirectoryContaining("glob:**.segment");
        sessionFolder.crash();

        sessionFolder.open().resume();
        sessionFolder.await("q", Query.State.PAUSED);
        sessionFolder.session.query("q").resume();
        sessionFolder.awaitFile("sums.csv", expected.toString());
        for (int more = 0; more < 3; more++) {
            sessionFolder.checkpoint();
        }
        assertThat(sessionFolder.folder.resolve(attachments)).isEmptyDirectory();
    }

    @Test
    void aQueryWaitsWithItsStateForAPlugInThatIsMissingAtTheStart() throws Exception {
        startSums();
        sessionFolder.close();
        sessionFolder.bench = StockWorkbench.STOCK.with();
        sessionFolder.open().resume();
        sessionFolder.await("q", Query.State.SUSPENDED);
        sessionFolder.close();

        sessionFolder.open().resume();
        sessionFolder.bench.install(transport, "tapes", 0);
        finishSums();
    }

    @Test
    void aQueryWhoseSinkCannotBeOpenedAtAStartKeepsItsState() throws Exception {
        startSums();
        sessionFolder.close();
        Path sink = sessionFolder.folder.resolve("sums.csv");
        Path aside = Files.move(sink, sessionFolder.folder.resolve("aside"));
        Files.createDirectory(sink);
        sessionFolder.open().resume();
        sessionFolder.await("q", Query.State.SUSPENDED);
        sessionFolder.checkpoint();
        sessionFolder.close();

        Files.move(aside, sink, StandardCopyOption.REPLACE_EXISTING);
        sessionFolder.open().resume();
        finishSums();
    }

    @Test
    void aDroppedQueryStaysDroppedAndAReplacedOneGoesOnInItsFile() throws Exception {
        startSums();
        sessionFolder.start("CREATE QUERY gone AS SELECT * FROM s");
        sessionFolder.session.drop("gone");
        sessionFolder.start(
                "CREATE OR REPLACE QUERY q AS INSERT INTO sums SELECT window_end, 2 * SUM(v) AS total FROM s [TUMBLE 10]");
        sessionFolder.crash();

        sessionFolder.open().resume();
        assertThat(sessionFolder.session.queries()).extracting(Query::name).containsExactly("q");
        transport.add(21, "a", 4);
        transport.add(31, "a", 8);
        sessionFolder.awaitFile("sums.csv", HEADER + "10,1\n20,4\n30,8\n");
    }

    @Test
    void aVariableIsNotStoredButFilledInAgain() throws Exception {
        sessionFolder.close();
        sessionFolder.settings.put("secret", "open-sesame");
        sessionFolder.open().start(SUMS.replace("'tape'", "'tape', password = '${secret}'"));
        sessionFolder.close();
        for (Path file : sessionFolder.checkpoints()) {
            assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain("open-sesame");
        }
        sessionFolder.settings.clear();
        assertThatThrownBy(sessionFolder::open).hasMessageContaining("${secret} has no value");

        sessionFolder.settings.put("secret", "another");
        assertThat(sessionFolder.open().session.queries()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows.json", "rows.jsonl", "rows.csv.gz"})
    void everyKindOfFileGoesOnAfterACrash(String name) throws Exception {
        sessionFolder.start(SUMS.replace("sums.csv", name));
        transport.add(1, "a", 1);
        transport.add(11, "a", 2);
        Tail.await("a row was written", () -> Files.exists(sessionFolder.folder.resolve(name)));
        sessionFolder.checkpoint();
        sessionFolder.crash();
        sessionFolder.open().resume();
        transport.add(21, "a", 4);
        Tail.await(
                "a second row was given",
                () -> sessionFolder.session.query("q").figures().rows() == 2);
        sessionFolder.close();

        String table = "CREATE TABLE t (window_end BIGINT, total BIGINT) WITH (path = '" + name + "'); SELECT * FROM t";
        assertThat(StockWorkbench.run(table, sessionFolder.folder).rows())
                .containsExactly(List.of(10L, 1L), List.of(20L, 2L));
    }

    @Test
    void aFileThatIsFollowedInsideACopiedFolderIsNotReadAgain() throws Exception {
        Files.writeString(sessionFolder.folder.resolve("in.csv"), "ts\n1\n11\n12\n");
        sessionFolder
                .session
                .prepare(StockWorkbench.script("""
        CREATE STREAM s (ts BIGINT) ORDER BY ts SLACK 0 WITH (path = '../in.csv', follow = true);
        CREATE SINK counts WITH (path = '../counts.csv');
        INSERT INTO counts SELECT COUNT(*) AS n FROM s [TUMBLE 10];
        """, Files.createDirectory(sessionFolder.folder.resolve("deploy"))))
                .start();
        sessionFolder.awaitFile("counts.csv", "n\n1\n");
        sessionFolder.crash();
        Files.writeString(sessionFolder.folder.resolve("in.csv"), "13\n21\n", StandardOpenOption.APPEND);
        sessionFolder.open().resume();
        sessionFolder.awaitFile("counts.csv", "n\n1\n3\n");
        assertThat(sessionFolder.warnings).isEmpty();
    }

    @Test
    void whatWasDoneToADeployedScriptOutlastsACrash() throws Exception {
        String text = SUMS + "CREATE SHEDDING ON s WITH (drop = 1);";
        String other = "CREATE QUERY each AS SELECT v FROM s";
        deploy("a.cql", text);
        deploy("b.cql", other);
        sessionFolder.start("CREATE OR REPLACE SHEDDING ON s WITH (drop = 0)");
        sessionFolder.session.drop("each");
        sessionFolder.await("q", Query.State.RUNNING);
        sessionFolder.session.query("q").pause();
        sessionFolder.crash();

        sessionFolder.open().resume();
        deploy("a.cql", text);
        deploy("b.cql", other);
        assertThat(sessionFolder.session.queries()).extracting(Query::name).containsExactly("q");
        sessionFolder.await("q", Query.State.PAUSED);
        sessionFolder.session.query("q").resume();
        deploy("a.cql", text + "CREATE VIEW more AS SELECT v FROM s");
        transport.add(1, "a", 1);
        transport.add(11, "a", 2);
        sessionFolder.awaitFile("sums.csv", HEADER + "10,1\n");
        assertThat(sessionFolder.warnings).isEmpty();
    }

    private void deploy(String name, String text) {
        sessionFolder
                .session
                .deploy(new Script(name, text, sessionFolder.folder))
                .start();
    }
}

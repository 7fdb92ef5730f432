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

    private final ReplayableTransport tape = new ReplayableTransport();
    private SessionFolder home;

    @BeforeEach
    void open(@TempDir Path folder) {
        home = new SessionFolder(StockWorkbench.STOCK.with(tape), folder.resolve("data")).open();
    }

    @AfterEach
    void close() {
        home.close();
    }

    /** Leaves one window written, and 2 in the next. */
    private void startSums() throws InterruptedException {
        home.start(SUMS);
        tape.add(1, "a", 1);
        tape.add(11, "a", 2);
        home.awaitFile("sums.csv", HEADER + "10,1\n");
    }

    private void finishSums() throws InterruptedException {
        tape.add(12, "a", 4);
        tape.add(21, "a", 8);
        home.awaitFile("sums.csv", HEADER + "10,1\n20,6\n");
    }

    /** With no result waiting, only the interval calls for a checkpoint. The default would outlast the test's patience. */
    @Test
    void aScriptSetsTheIntervalOfCheckpoints() throws Exception {
        home.start("SET checkpoint_interval = '10 ms';" + SUMS);
        var written = new HashSet<Path>();
        for (long rows = 0; written.size() < 15; rows++) {
            tape.add(1, "a", 1);
            home.awaitRead(rows + 1);
            written.addAll(home.checkpoints());
            assertThat(rows).as("rows before 15 checkpoints").isLessThan(1000);
        }
    }

    @Test
    void aCloseEndsNoWindowAndTheNextSessionHasTheCatalogAndTheState() throws Exception {
        startSums();
        home.start("SET time_zone = 'Asia/Tokyo'; CREATE VIEW big AS SELECT * FROM s WHERE v > 3");
        home.close();
        assertThat(home.read("sums.csv")).isEqualTo(HEADER + "10,1\n");

        home.open();
        assertThat(home.session.catalog()).extracting(Defined::name).containsExactly("s", "sums", "big");
        assertThat(home.session.zone()).hasToString("Asia/Tokyo");
        assertThatThrownBy(() -> home.start("CREATE QUERY q AS SELECT * FROM big"))
                .hasMessageContaining("already");
        home.resume();
        finishSums();
        assertThat(home.session.intakes().get(0).read()).isEqualTo(4);
        assertThat(home.warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"torn", "flipped", "empty", "zeros"})
    void aDamagedNewestCheckpointGivesWayToTheOneBefore(String damage) throws Exception {
        startSums();
        home.crash();
        Path newest = home.checkpoints().get(home.checkpoints().size() - 1);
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

        home.open().resume();
        finishSums();
        assertThat(home.warnings).singleElement().asString().contains(newest + " is damaged", "the checkpoint before");
    }

    @Test
    void withBothCopiesDamagedItRefusesAndChangesNothing() throws Exception {
        startSums();
        home.crash();
        List<Path> files = home.checkpoints();
        for (Path file : files.subList(files.size() - 2, files.size())) {
            Files.writeString(file, "no");
        }
        assertThatThrownBy(home::open).hasMessageContainingAll("is damaged", "backup", "may write results twice");
        assertThat(home.checkpoints()).isEqualTo(files);

        for (Path file : files.subList(files.size() - 2, files.size())) {
            Files.delete(file);
        }
        home.open().resume();
        tape.add(12, "a", 4);
        tape.add(21, "a", 8);
        Tail.await("the second window came", () -> home.read("sums.csv").endsWith("20,6\n"));
        assertThat(home.read("sums.csv").lines().distinct()).containsExactly(HEADER.strip(), "10,1", "20,6");
    }

    @Test
    void aFolderServesOneSessionAtATime() {
        assertThatThrownBy(() -> StockWorkbench.STOCK.engine().open(home.folder, Map.of(), warning -> {}))
                .hasMessageContaining("another Weir is using");
    }

    @ParameterizedTest
    @ValueSource(strings = {"checkpoints/draft", "sink"})
    void aFullDiskStopsIntakeUntilThereIsRoom(String place) throws Exception {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full));
        Path link = home.folder.resolve(place.equals("sink") ? "sums.csv" : place);
        home.checkpoint();
        if (place.equals("sink")) {
            Files.createSymbolicLink(link, full);
            home.start(SUMS);
        } else {
            home.start(SUMS);
            home.close();
            home.open();
            Files.createSymbolicLink(link, full);
            new Thread(home::resume).start();
        }
        tape.add(1, "a", 1);
        tape.add(11, "a", 2);
        home.await("q", Query.State.SUSPENDED);
        assertThat(home.session.query("q").status().reason()).contains("is full", "when there is room");
        long read = home.session.intakes().get(0).read();
        tape.add(12, "a", 4);
        tape.add(21, "a", 8);
        Thread.sleep(100);
        assertThat(home.session.intakes().get(0).read()).isEqualTo(read);

        Files.delete(link);
        home.awaitFile("sums.csv", HEADER + "10,1\n20,6\n");
        home.await("q", Query.State.RUNNING);
    }

    @Test
    void whatASourceCannotReplayIsVoidWhateverIsStated() throws Exception {
        StockWorkbench.write(home.folder.resolve("fleet.csv"), "k\na\n");
        StockWorkbench.write(home.folder.resolve("said.csv"), "k,since,until\na,0,100\n");
        home.start("""
                CREATE TABLE fleet (k STRING) WITH (path = 'fleet.csv');
                CREATE TABLE said (k STRING, since BIGINT, until BIGINT) WITH (path = 'said.csv');
                CREATE STREAM s (ts BIGINT, k STRING) ORDER BY ts SLACK 0 WITH (transport = 'push');
                CREATE HIERARCHY ON s (k) FROM fleet;
                CREATE COMPLETENESS ON s FROM said;
                CREATE SINK counts WITH (path = 'counts.csv');
                INSERT INTO counts SELECT window_end, COUNT(*) AS n, COMPLETENESS() AS label FROM s [TUMBLE 10] INCLUDE EMPTY;
                """);
        home.session.inlet("s").pushRow(1, "a");
        home.session.inlet("s").pushRow(11, "a");
        home.awaitFile("counts.csv", "window_end,n,label\n10,1,COMPLETE\n");
        home.crash();

        home.open().resume();
        for (int time : List.of(35, 41, 51)) {
            home.session.inlet("s").pushRow(time, "a");
        }
        home.awaitFile(
                "counts.csv",
                "window_end,n,label\n10,1,COMPLETE\n20,1,PARTIAL\n30,0,UNKNOWN\n40,1,PARTIAL\n50,1,COMPLETE\n");
    }

    @Test
    void anEndThatWasPushedOutlastsACleanStop() throws Exception {
        home.start("""
        CREATE STREAM s (ts BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push');
        CREATE SINK counts WITH (path = 'counts.csv');
        CREATE QUERY q AS INSERT INTO counts SELECT COUNT(*) AS n FROM s [TUMBLE 10];
        """);
        home.session.query("q").pause();
        home.session.inlet("s").pushRow(1);
        home.session.inlet("s").end();
        home.session.close();

        home.open().resume();
        home.session.query("q").resume();
        home.awaitFile("counts.csv", "n\n1\n");
    }

    @Test
    void aBacklogSpillsToDiskAndOutlastsACrash() throws Exception {
        home.start("SET spool_memory = '2 KB';" + SUMS + "CREATE QUERY other AS SELECT COUNT(*) FROM s [TUMBLE 10]");
        home.session.query("q").pause();
        var expected = new StringBuilder(HEADER);
        for (int time = 0; time <= 300; time++) {
            tape.add(time, "a", 1);
            if (time % 10 == 0 && time > 0) {
                expected.append(time).append(",10\n");
                home.awaitRead(time + 1);
            }
        }
        home.checkpoint();
        Path attachments = Path.of("checkpoints/attachments");
        assertThat(home.folder.resolve(attachments)).isDirectoryContaining("glob:**.backlog");
        home.crash();

        home.open().resume();
        home.await("q", Query.State.PAUSED);
        home.session.query("q").resume();
        home.awaitFile("sums.csv", expected.toString());
        for (int more = 0; more < 3; more++) {
            home.checkpoint();
        }
        assertThat(home.folder.resolve(attachments)).isEmptyDirectory();
    }

    @Test
    void aQueryWaitsWithItsStateForAPlugInThatIsMissingAtTheStart() throws Exception {
        startSums();
        home.close();
        home.bench = StockWorkbench.STOCK.with();
        home.open().resume();
        home.await("q", Query.State.SUSPENDED);
        home.close();

        home.open().resume();
        home.bench.install(tape, "tapes", 0);
        finishSums();
    }

    @Test
    void aQueryWhoseSinkCannotBeOpenedAtAStartKeepsItsState() throws Exception {
        startSums();
        home.close();
        Path sink = home.folder.resolve("sums.csv");
        Path aside = Files.move(sink, home.folder.resolve("aside"));
        Files.createDirectory(sink);
        home.open().resume();
        home.await("q", Query.State.SUSPENDED);
        home.checkpoint();
        home.close();

        Files.move(aside, sink, StandardCopyOption.REPLACE_EXISTING);
        home.open().resume();
        finishSums();
    }

    @Test
    void aDroppedQueryStaysDroppedAndAReplacedOneGoesOnInItsFile() throws Exception {
        startSums();
        home.start("CREATE QUERY gone AS SELECT * FROM s");
        home.session.drop("gone");
        home.start(
                "CREATE OR REPLACE QUERY q AS INSERT INTO sums SELECT window_end, 2 * SUM(v) AS total FROM s [TUMBLE 10]");
        home.crash();

        home.open().resume();
        assertThat(home.session.queries()).extracting(Query::name).containsExactly("q");
        tape.add(21, "a", 4);
        tape.add(31, "a", 8);
        home.awaitFile("sums.csv", HEADER + "10,1\n30,8\n");
    }

    @Test
    void aVariableIsNotStoredButFilledInAgain() throws Exception {
        home.close();
        home.settings.put("secret", "open-sesame");
        home.open().start(SUMS.replace("'tape'", "'tape', password = '${secret}'"));
        home.close();
        for (Path file : home.checkpoints()) {
            assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain("open-sesame");
        }
        home.settings.clear();
        assertThatThrownBy(home::open).hasMessageContaining("${secret} has no value");

        home.settings.put("secret", "another");
        assertThat(home.open().session.queries()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows.json", "rows.jsonl", "rows.csv.gz"})
    void everyKindOfFileGoesOnAfterACrash(String name) throws Exception {
        home.start(SUMS.replace("sums.csv", name));
        tape.add(1, "a", 1);
        tape.add(11, "a", 2);
        Tail.await("a row was written", () -> Files.exists(home.folder.resolve(name)));
        home.checkpoint();
        home.crash();
        home.open().resume();
        tape.add(21, "a", 4);
        Tail.await(
                "a second row was given",
                () -> home.session.query("q").figures().rows() == 2);
        home.close();

        String table = "CREATE TABLE t (window_end BIGINT, total BIGINT) WITH (path = '" + name + "'); SELECT * FROM t";
        assertThat(StockWorkbench.run(table, home.folder).rows()).containsExactly(List.of(10L, 1L), List.of(20L, 2L));
    }

    @Test
    void aFileThatIsFollowedInsideACopiedFolderIsNotReadAgain() throws Exception {
        Files.writeString(home.folder.resolve("in.csv"), "ts\n1\n11\n12\n");
        home.session
                .prepare(StockWorkbench.script("""
        CREATE STREAM s (ts BIGINT) ORDER BY ts SLACK 0 WITH (path = '../in.csv', follow = true);
        CREATE SINK counts WITH (path = '../counts.csv');
        INSERT INTO counts SELECT COUNT(*) AS n FROM s [TUMBLE 10];
        """, Files.createDirectory(home.folder.resolve("deploy"))))
                .start();
        home.awaitFile("counts.csv", "n\n1\n");
        home.crash();
        Files.writeString(home.folder.resolve("in.csv"), "13\n21\n", StandardOpenOption.APPEND);
        home.open().resume();
        home.awaitFile("counts.csv", "n\n1\n3\n");
        assertThat(home.warnings).isEmpty();
    }

    @Test
    void whatWasDoneToADeployedScriptOutlastsACrash() throws Exception {
        String text = SUMS + "CREATE SHEDDING ON s WITH (drop = 1);";
        String other = "CREATE QUERY each AS SELECT v FROM s";
        deploy("a.cql", text);
        deploy("b.cql", other);
        home.start("CREATE OR REPLACE SHEDDING ON s WITH (drop = 0)");
        home.session.drop("each");
        home.await("q", Query.State.RUNNING);
        home.session.query("q").pause();
        home.crash();

        home.open().resume();
        deploy("a.cql", text);
        deploy("b.cql", other);
        assertThat(home.session.queries()).extracting(Query::name).containsExactly("q");
        home.await("q", Query.State.PAUSED);
        home.session.query("q").resume();
        deploy("a.cql", text + "CREATE VIEW more AS SELECT v FROM s");
        tape.add(1, "a", 1);
        tape.add(11, "a", 2);
        home.awaitFile("sums.csv", HEADER + "10,1\n");
        assertThat(home.warnings).isEmpty();
    }

    private void deploy(String name, String text) {
        home.session.deploy(new Script(name, text, home.folder)).start();
    }
}

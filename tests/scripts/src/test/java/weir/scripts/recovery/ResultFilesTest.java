package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Query;
import weir.api.syntax.Script;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** A live query keeps what it and its forerunners have written. */
class ResultFilesTest {
    private static final String STREAM = "CREATE STREAM s (k STRING, v DOUBLE) WITH (transport = 'push');";

    private SessionInDataFolder sessionFolder;

    @BeforeEach
    void open(@TempDir Path folder) {
        sessionFolder = new SessionInDataFolder(StockWorkbench.STOCK, folder.resolve("data")).open();
    }

    @AfterEach
    void close() {
        sessionFolder.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "json", "csv.gz", "json.gz"})
    void aRunWithNoDataFolderAddsToTheFileUnlessItsColumnsDiffer(String extension) throws Exception {
        String name = "out." + extension;
        for (String key : List.of("one", "two", "three")) {
            restartInMemory();
            deploy(name, "", key.equals("three") ? "k, v" : "k");
            write(name, key);
        }
        sessionFolder.close();

        assertThat(keysIn("out.1." + extension)).containsExactly("one", "two");
        assertThat(keysIn(name)).containsExactly("three");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", header = false", ", format = 'json'", ", format = 'table'", ", format = 'dqv'"})
    void anEditAddsToTheFileUnlessItChangesTheColumns(String options) throws Exception {
        deploy("out.csv", options, "k");
        write("out.csv", "one");
        deploy("out.csv", options, "LOWER(k) AS k");
        write("out.csv", "two");
        deploy("out.csv", options, "k, v");
        write("out.csv", "three");

        assertThat(sessionFolder.read("out.1.csv")).contains("one", "two").doesNotContain("three");
        assertThat(sessionFolder.read("out.csv")).doesNotContain("one", "two");
    }

    @Test
    void aQueryThatIsDroppedAndCreatedAgainAddsToTheFile() throws Exception {
        deploy("out.csv", "", "k");
        write("out.csv", "one");
        sessionFolder.session.drop("q");
        sessionFolder.start("INSERT INTO out SELECT k FROM s");
        write("out.csv", "two");
        assertThat(sessionFolder.read("out.csv")).isEqualTo("k\none\ntwo\n");
    }

    @Test
    void aFileThatEndsWithinARowIsKeptUnderAnotherName() throws Exception {
        Files.writeString(sessionFolder.folder.resolve("out.csv"), "k\none\ntw");
        deploy("out.csv", "", "k");
        write("out.csv", "three");
        assertThat(sessionFolder.read("out.1.csv")).isEqualTo("k\none\ntw");
        assertThat(sessionFolder.read("out.csv")).isEqualTo("k\nthree\n");
    }

    @Test
    void whatAnotherRunHasAddedMeanwhileIsNotCutOff() throws Exception {
        deploy("out.csv", "", "k");
        write("out.csv", "one");
        restartInMemory();
        deploy("out.csv", "", "k");
        write("out.csv", "two");
        sessionFolder.close();

        sessionFolder.open().resume();
        write("out.csv", "three");
        assertThat(sessionFolder.read("out.csv")).isEqualTo("k\none\ntwo\nthree\n");
    }

    @Test
    void aSecondWriterOfAFileWaitsForTheFirst() throws Exception {
        deploy("out.csv", "", "k");
        write("out.csv", "one");
        Files.createSymbolicLink(sessionFolder.folder.resolve("link.csv"), sessionFolder.folder.resolve("out.csv"));
        sessionFolder.start(
                "CREATE SINK link WITH (path = 'link.csv'); CREATE QUERY second AS INSERT INTO link SELECT UPPER(k) AS k FROM s");
        sessionFolder.await("second", Query.State.SUSPENDED);
        assertThat(sessionFolder.session.query("second").status().reason()).contains("a live query is writing to it");

        write("out.csv", "two");
        sessionFolder.session.drop("q");
        sessionFolder.awaitFile("out.csv", "k\none\ntwo\nTWO\n");
    }

    @Test
    void aFileThatIsMovedAwayIsBegunAgain() throws Exception {
        deploy("out.csv", "", "k");
        write("out.csv", "one");
        Files.move(sessionFolder.folder.resolve("out.csv"), sessionFolder.folder.resolve("old.csv"));
        write("out.csv", "two");
        assertThat(sessionFolder.read("old.csv") + sessionFolder.read("out.csv"))
                .isEqualTo("k\none\nk\ntwo\n");
    }

    @Test
    void aDqvFileKeepsItsRowsApartAcrossACrash() throws Exception {
        deploy("out.ttl", "", "k, v");
        write("out.ttl", "one");
        sessionFolder.crash();
        sessionFolder.open().resume();
        write("out.ttl", "two");
        sessionFolder.close();

        Model written =
                RDFParser.fromString(sessionFolder.read("out.ttl"), Lang.TURTLE).toModel();
        var computedOn = written.createProperty("http://www.w3.org/ns/dqv#computedOn");
        var key = written.createProperty("urn:weir:column#k");
        assertThat(written.listObjectsOfProperty(computedOn).toList())
                .map(row -> row.asResource().getProperty(key).getString())
                .containsExactlyInAnyOrder("one", "two");
    }

    @Test
    void aDqvFileIsAddedToWithNoDataFolderUntilItsColumnsChange() throws Exception {
        for (String key : List.of("one", "two")) {
            restartInMemory();
            deploy("out.ttl", "", "k, v");
            write("out.ttl", key);
        }
        restartInMemory();
        deploy("out.ttl", "", "k");
        write("out.ttl", "three");
        sessionFolder.close();

        Model kept = RDFParser.fromString(sessionFolder.read("out.1.ttl"), Lang.TURTLE)
                .toModel();
        assertThat(kept.listObjectsOfProperty(kept.createProperty("urn:weir:column#k"))
                        .toList())
                .map(key -> key.asLiteral().getString())
                .containsExactlyInAnyOrder("one", "two");
    }

    private void restartInMemory() {
        sessionFolder.close();
        sessionFolder.session = sessionFolder.bench.engine().open(Map.of(), sessionFolder.warnings::add);
    }

    private void deploy(String name, String options, String columns) {
        String text = STREAM + "CREATE SINK out WITH (path = '" + name + "'" + options + ");"
                + "CREATE QUERY q AS INSERT INTO out SELECT " + columns + " FROM s";
        sessionFolder
                .session
                .deploy(new Script("a.cql", text, sessionFolder.folder))
                .start();
    }

    private void write(String name, String key) throws InterruptedException {
        sessionFolder.session.inlet("s").pushRow(key, 1.0);
        Tail.await(
                key + " was written",
                () -> textOf(sessionFolder.folder.resolve(name)).contains(key));
    }

    private List<Object> keysIn(String name) {
        return StockWorkbench.run(
                        "CREATE TABLE t (k STRING) WITH (path = '" + name + "'); SELECT * FROM t", sessionFolder.folder)
                .rows()
                .stream()
                .<Object>map(row -> row.get(0))
                .toList();
    }

    private static String textOf(Path file) {
        try (InputStream stored = Files.newInputStream(file);
                InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException notYet) {
            return "";
        }
    }
}

package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.engine.Defined;
import weir.api.syntax.Script;
import weir.scripts.StockWorkbench;

/** Functions and aggregates that scripts define, across crashes, replacements and deployments. */
class OwnFunctionRecoveryTest {
    private static final String STREAM =
            "CREATE STREAM s (ts BIGINT, xs ARRAY<BIGINT>) ORDER BY ts SLACK 5 WITH (transport = 'tape');";
    private static final String DIGITS = """
            CREATE FUNCTION shifted(n BIGINT) AS 10 * n;
            CREATE AGGREGATE digits(d BIGINT) STATE (n BIGINT) INITIALIZE (d) ITERATE (shifted(n) + d) TERMINATE (n);
            """;
    private static final String QUERY = "CREATE SINK out WITH (path = 'out.csv');"
            + " CREATE QUERY q AS INSERT INTO out SELECT digits(x) AS n FROM s %s, UNNEST(xs) AS u (x);";

    private final ReplayableTransport tape = new ReplayableTransport();

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({"[TUMBLE 10], n 1234", "[UNBOUNDED], n 1 123 1234"})
    void aQueryKeepsItsStateAndItsDefinitionsAcrossACrash(String window, String lines) throws Exception {
        try (SessionInDataFolder weir = open()) {
            weir.start(STREAM + DIGITS);
            weir.start(QUERY.formatted(window));
            send("1, [1]", "8, [4]");
            weir.awaitRead(2);
            weir.start("CREATE OR REPLACE FUNCTION shifted(n BIGINT) AS 100 * n");
            weir.crash();
            weir.open().resume();
            send("4, [2, 3]", "30, []");

            weir.awaitFile("out.csv", lines.replace(' ', '\n') + "\n");
            assertThat(weir.select("SELECT digits(x) FROM UNNEST(ARRAY[1, 2]) AS x"))
                    .containsExactly("102");
            assertThat(weir.session.catalog())
                    .extracting(Defined::kind)
                    .containsExactly("stream", "sink", "function", "aggregate");
        }
    }

    @Test
    void aDeployedScriptWithAnotherDefinitionEditsItsQueryAndTakesItsFunctionsAlong() throws Exception {
        try (SessionInDataFolder weir = open()) {
            String script = STREAM + DIGITS + QUERY.formatted("[TUMBLE 10]");
            deploy(weir, script);
            send("2, [2]", "1, [1]");
            weir.awaitRead(2);
            weir.checkpoint();
            deploy(weir, script.replace("10 * n", "100 * n"));
            send("30, []");

            weir.awaitFile("out.csv", "n\n102\n");
            deploy(weir, STREAM);
            assertThat(weir.session.catalog()).extracting(Defined::name).containsExactly("s");
        }
    }

    @Test
    void aFunctionWorksInTheTimeZoneOfTheScriptThatDeployedIt() throws Exception {
        try (SessionInDataFolder weir = open()) {
            deploy(weir, "SET time_zone = 'Asia/Tokyo'; CREATE FUNCTION local_hour(t TIMESTAMP) AS HOUR(t)");

            assertThat(weir.select("SELECT local_hour(t), HOUR(t) FROM (SELECT TIMESTAMP '2024-03-01T01:00:00Z' AS t)"))
                    .containsExactly("10 1");
        }
    }

    private static void deploy(SessionInDataFolder weir, String text) {
        weir.session.deploy(new Script("deployed.cql", text, weir.folder)).start();
    }

    private SessionInDataFolder open() throws IOException {
        return new SessionInDataFolder(StockWorkbench.STOCK.with(tape), Files.createDirectories(root.resolve("data")))
                .open();
    }

    private void send(String... rows) {
        for (String row : rows) {
            tape.lines.add("{\"ts\": " + row.replaceFirst(",", ", \"xs\":") + "}");
        }
    }
}

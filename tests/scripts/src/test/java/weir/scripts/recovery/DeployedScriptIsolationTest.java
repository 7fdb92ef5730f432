package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Job;
import weir.api.syntax.Script;
import weir.scripts.StockWorkbench;

/** What one deployed script sets, or gets wrong, is no other's business. */
class DeployedScriptIsolationTest {
    private static final String TOKYO = """
        SET time_zone = 'Asia/Tokyo'; SET name = 'seen';
        CREATE STREAM seen (ts TIMESTAMP, hour AS HOUR(ts)) ORDER BY ts WITH (path = '${name}.csv');
        CREATE VIEW days AS SELECT window_start, COUNT(*) AS n FROM seen [TUMBLE 1 DAY] GROUP BY window_start;
        CREATE VIEW mornings AS SELECT ts, CAST(ts AS STRING) AS said FROM seen WHERE HOUR(ts) < 9;
        CREATE STREAM s (ts TIMESTAMP, hour AS HOUR(ts)) ORDER BY ts SLACK 0s WITH (transport = 'push');
        CREATE SINK own WITH (path = 'own.csv'); INSERT INTO own SELECT ts, hour FROM s;""";
    private static final String RANGE =
            "@prefix dq: <urn:weir:dq#> . <urn:x#legal> a dq:Range ; dq:column \"v\" ; dq:max %d .";

    private SessionInDataFolder sessionFolder;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        sessionFolder = new SessionInDataFolder(
                        StockWorkbench.STOCK.with(), Files.createDirectory(folder.resolve("data")))
                .open();
        write("seen.csv", "ts\n2024-05-01 08:00\n2024-05-01 10:00\n");
    }

    @AfterEach
    void close() {
        sessionFolder.close();
    }

    @Test
    void aStreamAndAViewKeepTheZoneAndTheVariablesOfTheirScript() throws Exception {
        deploy("tokyo.cql", TOKYO);
        restart();

        assertThat(rowsOf("a", "SELECT ts, hour, HOUR(ts) AS here FROM seen"))
                .isEqualTo("ts,hour,here\n2024-04-30T23:00:00Z,8,23\n2024-05-01T01:00:00Z,10,1\n");
        assertThat(rowsOf("b", "SELECT * FROM days")).isEqualTo("window_start,n\n2024-04-30T15:00:00Z,2\n");
        assertThat(rowsOf("c", "SELECT said FROM mornings WHERE HOUR(ts) = 23"))
                .isEqualTo("said\n2024-05-01T08:00:00+09:00\n");
        assertThatThrownBy(() -> deploy("d.cql", "CREATE SINK d WITH (path = '${name}.out')"))
                .hasMessageContaining("${name} has no value");
        assertThat(sessionFolder.session.zone()).hasToString("UTC");
    }

    @Test
    void aLabelTakesInTheWholeDayOfTheViewsZone() throws Exception {
        write(
                "hours.csv",
                IntStream.range(0, 36)
                        .mapToObj(
                                hour -> LocalDate.of(2024, 5, 1).atStartOfDay().plusHours(hour) + ",a\n")
                        .collect(Collectors.joining("", "ts,device\n", "")));
        write("fleet.csv", "device\na\n");
        deploy("tokyo.cql", """
            SET time_zone = 'Asia/Tokyo';
            CREATE TABLE fleet (device STRING) WITH (path = 'fleet.csv');
            CREATE STREAM s (ts TIMESTAMP, device STRING) ORDER BY ts WITH (path = 'hours.csv');
            CREATE HIERARCHY ON s (device) FROM fleet; CREATE COMPLETENESS ON s WITH (every = '1 hour');
            CREATE VIEW dated AS SELECT device, DATE(ts) AS whole, DAY(ts) AS of_month FROM s;""");

        for (String key : List.of("whole", "of_month")) {
            assertThat(rowsOf(
                            key,
                            "SELECT COUNT(*) AS n, COMPLETENESS() = 'COMPLETE' AS sure FROM dated GROUP BY " + key))
                    .isEqualTo("n,sure\n24,true\n12,false\n");
        }
    }

    @Test
    void scriptsInTwoZonesShareALiveStreamAcrossARestart() throws Exception {
        deploy("tokyo.cql", TOKYO);
        String plain = "CREATE SINK other WITH (path = 'other.csv'); INSERT INTO other SELECT ts, hour FROM s;";
        deploy("plain.cql", plain);
        restart();
        sessionFolder.start("SET time_zone = 'Europe/Berlin'");

        assertThat(deploy("plain.cql", plain + " -- edited").queries()).isEmpty();
        sessionFolder.session.inlet("s").pushRow(Instant.parse("2024-05-01T00:00:00Z"));

        sessionFolder.awaitFile("own.csv", "ts,hour\n2024-05-01T09:00:00+09:00,9\n");
        sessionFolder.awaitFile("other.csv", "ts,hour\n2024-05-01T00:00:00Z,9\n");
    }

    @Test
    void aBrokenOntologyHoldsUpOnlyItsOwnQueries() throws Exception {
        for (String name : new String[] {"a", "b"}) {
            write(name + ".ttl", RANGE.formatted(1));
            deploy(name + ".cql", """
                CREATE STREAM # (v BIGINT) WITH (transport = 'push'); CREATE QUALITY ON # WITH (ontology = '#.ttl');
                CREATE SINK out_# WITH (path = '#.csv'); INSERT INTO out_# SELECT QUALITY(legal) AS q FROM #;""".replace("#", name));
        }
        write("a.ttl", "no Turtle");
        write("b.ttl", RANGE.formatted(9));

        assertThatThrownBy(sessionFolder.session::reload).hasMessageContaining("a.ttl");
        sessionFolder.start("CREATE VIEW unrelated AS SELECT 1; DROP VIEW unrelated");
        sessionFolder.session.inlet("a").pushRow(5);
        sessionFolder.session.inlet("b").pushRow(5);

        sessionFolder.awaitFile("a.csv", "q\n0\n");
        sessionFolder.awaitFile("b.csv", "q\n1\n");
    }

    private String rowsOf(String name, String select) throws InterruptedException {
        deploy(
                        name + ".cql",
                        "CREATE SINK " + name + " WITH (path = '" + name + ".csv'); INSERT INTO " + name + " " + select)
                .await();
        return sessionFolder.read(name + ".csv");
    }

    private Job deploy(String name, String text) {
        Job job = sessionFolder.session.deploy(new Script(name, text, sessionFolder.folder));
        job.start();
        return job;
    }

    private void restart() {
        sessionFolder.close();
        sessionFolder.open().resume();
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(sessionFolder.folder.resolve(name), text);
    }
}

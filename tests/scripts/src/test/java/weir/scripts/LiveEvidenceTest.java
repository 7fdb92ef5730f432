package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.engine.Session;
import weir.api.problem.ScriptException;

class LiveEvidenceTest {
    private static final String DECLARATIONS = """
            CREATE TABLE fleet (line STRING, bus STRING) WITH (path = 'fleet.csv');
            CREATE STREAM scans (ts BIGINT, bus STRING) ORDER BY ts SLACK 5 WITH (transport = 'push');
            CREATE STREAM said (ts BIGINT, bus STRING, since BIGINT, until BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push');
            CREATE HIERARCHY ON scans (line, bus) FROM fleet;
            CREATE COMPLETENESS ON scans FROM said;
            """;

    @TempDir
    Path folder;

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Session session = StockWorkbench.STOCK.engine().open(Map.of(), warnings::add);

    @BeforeEach
    void declare() {
        StockWorkbench.write(folder.resolve("fleet.csv"), "line,bus\n1,1A\n1,1B\n2,2A\n");
        session.prepare(StockWorkbench.script(DECLARATIONS, folder));
    }

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void aSilentStreamOfStatementsHoldsNoWindowBack() throws InterruptedException {
        var feeder = new PushStreamFeeder(session.prepare(StockWorkbench.script(
                "SELECT window_end, COMPLETENESS() FROM scans [TUMBLE 10] WHERE bus = '1A' GROUP BY bus", folder)));
        feeder.push("scans", 1, "1A");
        feeder.push("scans", 15, "1A");
        assertThat(feeder.next()).isEqualTo("10 UNKNOWN");
        for (int end = 20; end < 3000; end += 10) {
            feeder.push("said", end - 9, "1A", end - 10, end);
            feeder.push("scans", end + 5, "1A");
            assertThat(feeder.next())
                    .as("a statement that was sent before the closing row counts")
                    .isEqualTo(end + " COMPLETE");
        }
    }

    @Test
    void aWatchTellsOfEachQueryAsSoonAsItsLeavesAreVouchedFor() throws InterruptedException {
        var feeder = new PushStreamFeeder(session.watch(new TreeMap<>(Map.of(
                "all",
                "SELECT COUNT(*) FROM scans [TUMBLE 10]",
                "one",
                "SELECT * FROM scans [TUMBLE 10] WHERE line = '1'"))));
        feeder.push("scans", 1, "1A");
        feeder.push("said", 10, "1A", 0, 10);
        feeder.push("said", 11, "1B", 0, 10);
        feeder.push("scans", 12, "2A");
        assertThat(feeder.next()).isEqualTo("one 0 10 COMPLETE 1.0 false");
        feeder.push("scans", 15, "2A");
        assertThat(feeder.next()).isEqualTo("all 0 10 PARTIAL " + 2.0 / 3 + " true");
        assertThat(feeder.next()).isEqualTo("one 0 10 COMPLETE 1.0 true");

        feeder.push("said", 16, "*", 10, 20);
        feeder.push("scans", 18, "2A");
        assertThat(List.of(feeder.next(), feeder.next()))
                .containsExactly("all 10 20 COMPLETE 1.0 false", "one 10 20 COMPLETE 1.0 false");
        feeder.push("scans", 11, "2A");
        feeder.push("scans", 9, "1B");
        feeder.push("scans", 20, "2A");
        assertThat(feeder.next()).as("a late row takes it back").isEqualTo("all 10 20 PARTIAL " + 29.0 / 30 + " false");
        assertThat(warnings)
                .hasSize(2)
                .last()
                .asString()
                .contains("bus 1B at 9 came after", "the statement in said on bus 1B");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT * FROM scans | q:1:1 | give each stream a window",
                "SELECT * FROM scans [ROWS 3] | q:1:1 | give each stream a window",
                "SELECT * FROM scans [TUMBLE 10] WHERE lin = '1' | q:1:39 | line",
                "DROP STREAM scans | q:1:1 | one SELECT"
            })
    void whatCannotBeWatchedIsRefusedByItsName(String select, String place, String cure) {
        assertThatThrownBy(() -> session.watch(Map.of("q", select)))
                .isInstanceOf(ScriptException.class)
                .hasMessageContainingAll(place, cure);
    }
}

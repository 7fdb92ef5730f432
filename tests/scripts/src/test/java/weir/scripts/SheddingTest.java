package weir.scripts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.kit.RestartingScriptRunner;

class SheddingTest {
    private static final int METERS = 200;
    private static final int MINUTES = 32;
    private static final int ROWS = METERS * MINUTES * 4;
    private static final String STREAM = """
            CREATE TABLE meters (street STRING, meter STRING) WITH (path = 'meters.csv');
            CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_ms', meter STRING, kwh DOUBLE, seq BIGINT) ORDER BY ts SLACK 20 SECONDS
              WITH (path = '%s.csv');
            CREATE HIERARCHY ON s (street, meter) FROM meters;
            """;
    private static final String LARGE = STREAM.formatted("large");
    private static final String SMALL = STREAM.formatted("small");
    private static final String EVERY = "CREATE COMPLETENESS ON s WITH (every = '15 seconds');";
    private static final String HALF = "CREATE SHEDDING ON s WITH (drop = 0.5, seed = 1);";

    @TempDir
    static Path folder;

    /** Each meter reports every 15 seconds, at a phase of its own. The small file also has a late row and an unreadable one. */
    @BeforeAll
    static void generate() {
        var random = new SplittableRandom(1);
        List<String> rows = IntStream.range(0, ROWS)
                .mapToObj(row -> "%d,m%d,%d,%d\n".formatted(row * 75, row % METERS, random.nextInt(100), row / METERS))
                .toList();
        String header = "ts,meter,kwh,seq\n";
        StockWorkbench.write(folder.resolve("large.csv"), header + String.join("", rows));
        StockWorkbench.write(
                folder.resolve("small.csv"),
                header + String.join("", rows.subList(0, 300)) + "1,m1,1,0\n22500,m1,?,1\n"
                        + String.join("", rows.subList(300, 500)));
        StockWorkbench.write(
                folder.resolve("meters.csv"),
                IntStream.range(0, METERS)
                        .mapToObj(meter -> "s" + meter % 4 + ",m" + meter)
                        .collect(joining("\n", "street,meter\n", "\n")));
        StockWorkbench.write(folder.resolve("s.ttl"), """
                @prefix dq: <urn:weir:dq#> .
                <urn:x#small> a dq:Range ; dq:column "kwh" ; dq:max 49 .
                <urn:x#steady> a dq:Step ; dq:column "kwh" ; dq:per "meter" ; dq:max 30 .
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'random'",
                "'window'",
                "'semantic', utility = 'kwh'",
                "'semantic', utility = 'QUALITY(''steady'')'"
            })
    void eachRowIsEitherProcessedOrDroppedWhateverTheBatches(String shedder) {
        String declared = SMALL + "CREATE QUALITY ON s WITH (ontology = 's.ttl');"
                + "CREATE SHEDDING ON s WITH (drop = 0.4, shedder = " + shedder + ");";
        var kit = new Kit(StockWorkbench.STOCK);
        Outcome kept = kit.check(
                StockWorkbench.script(declared + "SELECT meter, seq, street, QUALITY('steady') FROM s", folder),
                Map.of());
        Outcome dropped =
                kit.check(StockWorkbench.script(declared + "SELECT reason, raw FROM DROPPED(s)", folder), Map.of());

        List<String> shed = dropped.rows().stream()
                .filter(row -> row.get(0).equals("shed"))
                .map(row -> row.get(1).toString().split(",", -1))
                .map(cells -> cells[1] + " " + cells[3])
                .toList();
        assertThat(shed.size()).isBetween(150, 250);
        assertThat(Stream.concat(shed.stream(), kept.rows().stream().map(row -> row.get(0) + " " + row.get(1))))
                .doesNotHaveDuplicates()
                .hasSize(500);
        assertThat(kept.summary())
                .isEqualTo(dropped.summary())
                .contains("s: 502 rows read, " + (shed.size() + 2) + " dropped");
    }

    @Test
    void aRowIsCountedOnceHoweverManyQueriesLoseIt() {
        Outcome outcome = StockWorkbench.run(
                SMALL + HALF + "SELECT street FROM s; SELECT * FROM DROPPED(s); SELECT COUNT(*) FROM s", folder);

        long kept = (Long) outcome.rows().get(0).get(0);
        assertThat(outcome.summary().get(0)).isEqualTo("s: 502 rows read, " + (502 - kept) + " dropped");
    }

    @Test
    void aHistoryHasTheRowsThatWereShed() {
        String rated = SMALL + "CREATE QUALITY ON s WITH (ontology = 's.ttl');";
        String select = "SELECT meter, seq, QUALITY('steady') FROM s";

        assertThat(StockWorkbench.run(rated + select, folder).rows())
                .containsAll(StockWorkbench.run(rated + HALF + select, folder).rows());
    }

    @Test
    void semanticDropsTheRowsOfLeastUtility() {
        Outcome outcome = StockWorkbench.run(
                LARGE + "CREATE SHEDDING ON s WITH (shedder = 'semantic', utility = 'kwh', drop = 0.3);"
                        + "SELECT COUNT(*), AVG(kwh) FROM s WHERE seq > 0",
                folder);

        assertThat((Long) outcome.rows().get(0).get(0) / (double) (ROWS - METERS))
                .isBetween(0.68, 0.72);
        assertThat((Double) outcome.rows().get(0).get(1))
                .as("the mean of 30 to 99 is 64.5, and that of all 49.5")
                .isBetween(64.0, 65.0);
    }

    @ParameterizedTest
    @CsvSource({"s, every = '15 seconds'", "q, every = '15 seconds'", "s, sequence = 'seq'"})
    void atHalfTheRowsWindowKeepsTwoFifthsOfTheResultsCompleteAndExact(String on, String evidence) {
        String query = LARGE + "CREATE COMPLETENESS ON s WITH (" + evidence + ");"
                + "CREATE QUERY q AS SELECT window_start, meter, SUM(kwh), COMPLETENESS() FROM s [TUMBLE 1 MINUTE] GROUP BY meter;";
        var truth = Set.copyOf(StockWorkbench.run(query, folder).rows());

        Outcome shed = StockWorkbench.run(
                query + "CREATE SHEDDING ON " + on + " WITH (shedder = 'window', drop = 0.5);", folder);

        List<List<Object>> complete = shed.rows().stream()
                .filter(row -> row.get(3).equals("COMPLETE"))
                .toList();
        assertThat(shed.rows()).hasSize(METERS * MINUTES / 2);
        assertThat(complete).allMatch(truth::contains).hasSizeGreaterThanOrEqualTo(METERS * MINUTES * 2 / 5);
    }

    @Test
    void aQuerysOwnShedderVoidsForItAloneAndIsNotInDropped() {
        String labelled =
                "SELECT COMPLETENESS() FROM s [TUMBLE 10 MINUTES] WHERE ts >= TIMESTAMP '1970-01-01T00:10:00Z' AND seq < 80 HAVING COUNT(*) > 0;";
        String own = "CREATE QUERY q AS " + labelled + "CREATE SHEDDING ON q WITH (drop = 0.01);";

        Outcome alone = StockWorkbench.run(LARGE + EVERY + own, folder);
        assertThat(alone.rows()).containsExactly(List.of("PARTIAL"));
        assertThat(alone.warnings()).singleElement().asString().matches("q has shed \\d+ of 25,600 rows of s");
        assertThat(StockWorkbench.run(LARGE + EVERY + own + labelled, folder).rows())
                .containsExactly(List.of("COMPLETE"));
        assertThat(StockWorkbench.run(LARGE + own + "SELECT * FROM DROPPED(s)", folder)
                        .rows())
                .isEmpty();
    }

    @Test
    void missingRowsAndGapsTellOfWhatWasShed() {
        String declared = LARGE + "CREATE TABLE said (since TIMESTAMP, until TIMESTAMP) WITH (path = 'said.csv');"
                + "CREATE COMPLETENESS ON s FROM said; CREATE SHEDDING ON s WITH (drop = 0.01);";
        StockWorkbench.write(folder.resolve("said.csv"), "since,until\n1969-01-01,\n");

        List<Object> row = StockWorkbench.run(declared + "SELECT COUNT(*), MISSING_ROWS() FROM s", folder)
                .rows()
                .get(0);
        long shed = ROWS - (Long) row.get(0);
        assertThat(((Number) row.get(1)).longValue()).isEqualTo(shed).isPositive();
        assertThat(StockWorkbench.run(
                                declared + "SELECT reason, COUNT(*) FROM GAPS(s) WHERE until IS NULL GROUP BY reason",
                                folder)
                        .rows())
                .containsExactly(List.of("dropped row", shed));
    }

    @Test
    void theStandardErrorUnderRandomIsTheSpreadOverSeeds() {
        String select =
                "CREATE QUERY q%1$d AS SELECT COUNT(*), SUM(kwh), AVG(kwh), STANDARD_ERROR(COUNT(*)), STANDARD_ERROR(SUM(kwh)),"
                        + " STANDARD_ERROR(AVG(kwh)) FROM s; CREATE SHEDDING ON q%1$d WITH (drop = 0.7, seed = %1$d);";
        List<List<Object>> results = IntStream.range(0, Integer.getInteger("seeds", 200))
                .mapToObj(seed -> StockWorkbench.run(SMALL + select.formatted(seed), folder)
                        .rows()
                        .get(0))
                .toList();

        for (int measure = 0; measure < 3; measure++) {
            double[] values = column(results, measure);
            double mean = DoubleStream.of(values).average().orElseThrow();
            double spread = Math.sqrt(DoubleStream.of(values)
                            .map(value -> (value - mean) * (value - mean))
                            .sum()
                    / (values.length - 1));
            System.out.println("SE " + measure + " " + spread + " "
                    + DoubleStream.of(column(results, 3 + measure)).average().orElseThrow());
            assertThat(DoubleStream.of(column(results, 3 + measure)).average().orElseThrow())
                    .isCloseTo(spread, Percentage.withPercentage(12));
        }
    }

    private static double[] column(List<List<Object>> rows, int index) {
        return rows.stream()
                .mapToDouble(row -> ((Number) row.get(index)).doubleValue())
                .toArray();
    }

    @Test
    void theStandardErrorIsNotKnownWhereRowsWereChosenByNoDraw() {
        String select = "SELECT STANDARD_ERROR(AVG(kwh)), STANDARD_ERROR(COUNT(*)), STANDARD_ERROR(MAX(kwh)) FROM s";

        assertThat(StockWorkbench.run(
                                SMALL + "CREATE SHEDDING ON s WITH (shedder = 'window', drop = 0.5);" + select, folder)
                        .rows())
                .containsExactly(Arrays.asList(null, null, null));
        assertThat(StockWorkbench.run(SMALL + "CREATE SHEDDING ON s WITH (drop = 0);" + select, folder)
                        .rows())
                .containsExactly(List.of(0.0, 0.0, 0.0));
    }

    @Test
    void aShedderIsABoxAndCanBeCalledInFrom() {
        Outcome boxes = StockWorkbench.STOCK.run(new Script("test.flow", SMALL + EVERY + """
                        some = window(s, drop => 0.5, seed => 3);
                        minutes = tumble(some, 1 MINUTE);
                        sums = aggregate(minutes, SUM(kwh) AS kwh, COMPLETENESS() AS status, by => (meter));
                        result = output(sums);
                        """, folder), Map.of());
        Outcome called = StockWorkbench.run(
                SMALL + EVERY
                        + "SELECT meter, SUM(kwh), COMPLETENESS() FROM window(s, drop => 0.5, seed => 3) [TUMBLE 1 MINUTE] GROUP BY meter",
                folder);

        assertThat(boxes.rows().size()).isBetween(80, 120);
        assertThat(boxes.rows()).isEqualTo(called.rows()).anyMatch(row -> row.contains("PARTIAL"));
        assertThat(StockWorkbench.run(
                                SMALL + EVERY
                                        + "SELECT COMPLETENESS(), COUNT(*) > 0 FROM random((SELECT kwh FROM s), 0.1)",
                                folder)
                        .rows())
                .containsExactly(List.of("UNKNOWN", true));
    }

    @Test
    void restartsChangeNothingOfWhatIsShed(@TempDir Path data) throws InterruptedException {
        Script script = StockWorkbench.script(
                SMALL + EVERY + "CREATE SHEDDING ON s WITH (shedder = 'semantic', utility = 'kwh', drop = 0.3);"
                        + "CREATE QUERY q AS SELECT street, COUNT(*), COVERAGE() FROM s [TUMBLE 2 SECONDS] GROUP BY street;"
                        + "CREATE SHEDDING ON q WITH (drop = 0.2); CREATE QOS ON q WITH (at_least = 0.5);",
                folder);
        Outcome undisturbed = StockWorkbench.STOCK.run(script, Map.of());

        var restarted =
                new RestartingScriptRunner(StockWorkbench.STOCK, script, Map.of("batch_size", "7"), data, () -> 10);

        assertThat(restarted.restarts()).isGreaterThan(2);
        assertThat(restarted.rows()).isEqualTo(undisturbed.rows());
        assertThat(restarted.summary()).isEqualTo(undisturbed.summary());
    }

    @Test
    void aFileHasNoLatencyToKeepTo() {
        Outcome outcome = StockWorkbench.run(
                SMALL + "CREATE SHEDDING ON s WITH (max_latency = '1 ms'); SELECT COUNT(*) FROM s", folder);

        assertThat(outcome.rows()).containsExactly(List.of(500L));
        assertThat(outcome.warnings()).singleElement().asString().contains("s is finite", "drop = 0.3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CREATE SHEDDING ON s                                                     | either max_latency
            CREATE SHEDDING ON s WITH (drop = 0.1, max_latency = '1s')               | one of the two
            CREATE SHEDDING ON s WITH (drop = 30)                                    | from 0 to 1
            CREATE SHEDDING ON s WITH (max_latency = '500')                          | have a unit
            CREATE SHEDDING ON s WITH (shedder = 'randon', drop = 0.1)               | random
            CREATE SHEDDING ON s WITH (drop = 0.1, utility = 'kwh')                  | unknown option
            CREATE SHEDDING ON s WITH (shedder = 'semantic', drop = 0.1)             | utility is missing
            CREATE SHEDDING ON q WITH (shedder = 'semantic', drop = 0.1, utility = 'meter') | not a STRING
            CREATE SHEDDING ON meters WITH (drop = 0.1)                              | is a table
            CREATE SHEDDING ON q FROM t WITH (drop = 0.1)                            | no stream called t
            CREATE SHEDDING ON s WITH (drop = 0); CREATE SHEDDING ON s WITH (drop = 0) | OR REPLACE
            CREATE QOS ON s WITH (at_least = 0.5)                                    | on a query
            CREATE QOS ON p WITH (at_least = 0.5)                                    | unknown query
            CREATE QOS ON q WITH (latency = '5s:0, 1s:1')                            | rising latencies
            CREATE QOS ON q WITH (delivered = '0:0, 1:2')                            | from 0 to 1
            DROP QOS ON q                                                            | no QOS
            SET scheduler = 'fair'                                                   | round_robin
            """)
    void aMistakeIsToldWithItsCure(String statement, String words) {
        assertThatThrownBy(() -> StockWorkbench.run(SMALL + "CREATE QUERY q AS SELECT * FROM s;\n" + statement, folder))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining(words)
                .hasMessageContaining("test.cql:6:");
    }
}

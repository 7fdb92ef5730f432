package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.kit.Outcome;

/** DECIMALs and INTERVALs in the parts of the language that were made for other types. */
class DecimalAndIntervalTest {
    private static final String STREAM = """
            CREATE STREAM s (ts TIMESTAMP, k STRING, v BIGINT, x %s, note STRING) ORDER BY ts SLACK 0 SECONDS WITH (path = 's.csv');
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeTheRows() {
        StockWorkbench.write(folder.resolve("s.csv"), """
                ts,k,v,x,note
                2024-05-01 08:00:00,a,1,0.25,12.5
                2024-05-01 08:00:30,b,2,1.50,broken
                2024-05-01 08:01:00,a,3,,7
                2024-05-01 08:02:00.001,a,4,2.75,
                """);
        StockWorkbench.write(folder.resolve("s.ttl"), """
                @prefix dq: <urn:weir:dq#> .
                @prefix : <urn:test#> .
                :sane a dq:Range ; dq:column "x" ; dq:min 0.255 ; dq:max 2.75 .
                :error a dq:Accuracy ; dq:column "x" ; dq:error 0.5 .
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT PERCENTILE(x, 0.5), MEDIAN(x), STDDEV(x), CORR(x, v), MAX(SQRT(x)), MAX(POWER(2, x)) FROM s",
                "SELECT APPROX_QUANTILE(x, 0.5), APPROX_COUNT_DISTINCT(x), MAX(WIDTH_BUCKET(x, 0, 2.5, 5)) FROM s",
                "SELECT COUNT(*) FROM s [RANGE 1.25 ON x]",
                "SELECT x - LAG(x, 1, 0.5) OVER () FROM s",
                "SELECT x FROM s UNION SELECT v FROM s UNION SELECT 0.25 ORDER BY 1",
                "SELECT COUNT(*) FROM random(s, drop => 0.0)",
                "CREATE FUNCTION f(c DOUBLE) AS c * 1.5; SELECT f(x), f(0.5) FROM s",
                "CREATE QUALITY ON s WITH (ontology = 's.ttl'); SELECT QUALITY(sane), ERROR_BOUND(ROUND(x * 1.5, 1)), ERROR_BOUND(x / 0.5 + v) FROM s",
                "CREATE UNCERTAINTY ON s WITH (x = 'GAUSSIAN(x, 0.5)'); SELECT PROBABILITY(x * 2 > 1.5), EXPECTED(x + 0.25), MOST_LIKELY(x), x FROM s",
                "CREATE UNCERTAINTY ON s WITH (x = 'GAUSSIAN(x, 0.5)'); SELECT PROBABILITY(SUM(x) > 4), VARIANCE_OF(AVG(x)) FROM s",
                "CREATE UNCERTAINTY ON s WITH (x = 'DISCRETE(x, 0.75, 0.5, 0.25)'); SELECT EXPECTED(x), PROBABILITY(x = 0.5) FROM s",
                "CREATE UNCERTAINTY ON s WITH (existence = '0.5'); SELECT EXPECTED(SUM(x)), EXPECTED(COUNT(*) * 0.5), PROBABILITY(COUNT(*) > 1.5) FROM s"
            })
    void whatTakesADoubleTakesADecimal(String query) {
        List<List<Object>> ofDoubles = numbers(run("DOUBLE", query));

        assertThat(ofDoubles).isNotEmpty();
        assertThat(numbers(run("DECIMAL(6, 2)", query))).isEqualTo(ofDoubles);
        assertThat(numbers(run("DECIMAL", query))).isEqualTo(ofDoubles);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b.ts - a.ts <= INTERVAL '1' MINUTE",
                "NOT (a.ts - b.ts < -60 SECONDS)",
                "ABS(a.ts - b.ts) <= 2 * INTERVAL '30 seconds'",
                "EXTRACT(EPOCH FROM b.ts - a.ts) <= 60.0",
                "b.ts <= a.ts + 0.5 * INTERVAL '2' MINUTE"
            })
    void aDifferenceBoundsAJoinAsASumDoes(String bound) {
        String join = "SELECT a.v, b.v FROM s AS a LEFT JOIN s AS b ON b.ts > a.ts AND ";
        Outcome bySum = run("DOUBLE", join + "b.ts <= a.ts + INTERVAL '1' MINUTE");
        Outcome outcome = run("DOUBLE", join + bound);

        assertThat(outcome.csv()).isEqualTo(bySum.csv());
        assertThat(outcome.times()).isEqualTo(bySum.times());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '"', textBlock = """
            SUM(TRY_CAST(note AS DECIMAL(4, 1))), COUNT(TRY_CAST(note AS BIGINT))  → 19.5,1
            MAX(TRY_CAST(note AS DATE)), MAX(TRY_CAST(x * 100 AS DECIMAL(2)))      → ,25
            AVG(ts - DATE(ts)), MAX(ts) - MIN(ts), (MAX(ts) - MIN(ts)) / 1 ms      → 08:00:52.5,00:02:00.001,120001
            MAX(CASE WHEN v > 3 THEN 0.125 ELSE v END), MAX(x || '')               → 3.000,2.75
            """)
    void aSelectGives(String items, String row) {
        assertThat(run("DECIMAL(6, 2)", "SELECT " + items + " FROM s").csv().lines())
                .last()
                .isEqualTo(row);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '"', textBlock = """
            x::DECIMAL(39)             → from 1 to 38 digits
            x::DECIMAL(2, 3)           → from 0 to 2 of these digits
            (x * 100)::DECIMAL(2)      → overflows a DECIMAL(2, 0)
            TRY_CAST(LN(v - 1) AS INT) → must be above 0
            ts - ts > 1 MONTH          → months and years vary in length
            ts - ts > 5                → cannot take (INTERVAL, BIGINT)
            v + 1 MINUTE               → only to a TIMESTAMP or an INTERVAL
            EXTRACT(YEAR FROM ts - ts) → the parts of an INTERVAL are
            """)
    void anErrorNamesItsCure(String item, String message) {
        assertThatThrownBy(() -> run("DECIMAL(6, 2)", "SELECT " + item + " FROM s"))
                .hasMessageContaining(message);
    }

    /** That is what lets a savepoint of that version open. */
    @Test
    void plannedAsVersion1ADecimalIsADouble() {
        String query = "SELECT SUM(x + v * 0.1) AS a, MAX(CAST(x / 3 AS DECIMAL(4, 2))) AS b FROM s";
        String inDoubles = "SELECT SUM(x + v * 1e-1) AS a, MAX(ROUND(x / 3, 2)) AS b FROM s";

        assertThat(explain(STREAM.formatted("DECIMAL(6, 1)") + query))
                .isEqualTo(explain(STREAM.formatted("DOUBLE") + inDoubles));
    }

    private String explain(String script) {
        return StockWorkbench.STOCK.explain(StockWorkbench.script(script, folder), Map.of("plan_as", "1.0"));
    }

    private Outcome run(String type, String query) {
        return StockWorkbench.run(STREAM.formatted(type) + query, folder);
    }

    private static List<List<Object>> numbers(Outcome outcome) {
        return outcome.rows().stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof Number number ? (Object) (float) number.doubleValue() : value)
                        .toList())
                .toList();
    }
}

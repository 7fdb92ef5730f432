package weir.scripts.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.scripts.StockWorkbench;

/** Labels, metrics, errors, probabilities and sketches take a DECIMAL for the number that it is. */
class DecimalInPlaceOfDoubleTest {
    private static final String DECLARATIONS = """
            CREATE STREAM s (ts BIGINT, meter %1$s, seq %1$s, v %1$s, p %1$s) ORDER BY ts WITH (path = 's.csv');
            CREATE TABLE meters (meter %1$s) WITH (path = 'meters.csv');
            CREATE HIERARCHY ON s (meter) FROM meters;
            CREATE COMPLETENESS ON s WITH (sequence = 'seq');
            """;
    private static final String QUALITY = "CREATE QUALITY ON s WITH (ontology = 's.ttl');";

    @TempDir
    static Path folder;

    @BeforeAll
    static void write() {
        StockWorkbench.write(folder.resolve("meters.csv"), "meter\n1.5\n2\n");
        StockWorkbench.write(folder.resolve("s.csv"), """
                ts,meter,seq,v,p
                0,1.5,1,10.25,0.5
                9,1.5,2,10.5,1
                12,1.5,3,10.5,0.25
                19,1.5,4,-3,0.5
                25,1.5,6,99,0.75
                31,1.5,7,,0.5
                """);
        StockWorkbench.write(folder.resolve("s.ttl"), """
                @prefix dq: <urn:weir:dq#> .
                @prefix : <urn:test#> .
                :inRange a dq:Range ; dq:column "v" ; dq:min 0 ; dq:max 10.499 .
                :listed a dq:OneOf ; dq:column "v" ; dq:value 10.5, -3 .
                :moving a dq:Variation ; dq:column "v" ; dq:per "meter" ; dq:rows 2 .
                :steady a dq:Step ; dq:column "v" ; dq:per "meter" ; dq:max 1 .
                :accuracy a dq:Accuracy ; dq:column "v" ; dq:error 0.5 ; dq:standardError "p" .
                :share a dq:Expression ; dq:expression "p * 0.5" .
                :ruled a dq:Rules ; dq:default 1 ; dq:rules "[low: (?t col:v ?v) sum(?v, 1, ?w) lessThan(?w, 11.3) -> (?t :ruled 0)]" .
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT meter, COUNT(*), COMPLETENESS() FROM s [TUMBLE 10] GROUP BY meter INCLUDE EMPTY",
                "SELECT COUNT(*), COMPLETENESS() FROM s [TUMBLE 10] WHERE meter = 1.5",
                QUALITY + "SELECT QUALITY(inRange), QUALITY(listed), QUALITY(moving), QUALITY(steady), QUALITY(share),"
                        + " QUALITY(ruled), ERROR_BOUND(v * 2.5 + 1), STANDARD_ERROR(v * 2.5) FROM s",
                QUALITY + "SELECT ERROR_BOUND(SUM(v)), STANDARD_ERROR(AVG(v)), ERROR_BOUND(MAX(v)) FROM s [TUMBLE 20]",
                "CREATE UNCERTAINTY ON s WITH (existence = 'p', v = 'DISCRETE(v, p, 11, 1 - p)');"
                        + "SELECT v, EXPECTED(v * 2.5), PROBABILITY(v > 10.4), EXISTENCE() FROM s",
                "CREATE UNCERTAINTY ON s WITH (existence = 'p', v = 'DISCRETE(v, p, 1.5, 1 - p)');"
                        + "SELECT EXPECTED(SUM(v)) FROM s [TUMBLE 20]",
                "CREATE UNCERTAINTY ON s WITH (existence = 'p'); SELECT MOST_LIKELY(SUM(v)), EXPECTED(SUM(v) * 0.5), PROBABILITY(SUM(v) > 10.3) FROM s [TUMBLE 20]",
                "SELECT APPROX_COUNT_DISTINCT(v), APPROX_PERCENTILE(v, 0.5) FROM s",
                "SELECT COUNT(*) FROM s [RANGE 0.25 ON v]"
            })
    void aScriptGivesTheSameNumbers(String script) {
        List<String> expected = rows("DOUBLE", script);

        assertThat(expected).isNotEmpty();
        assertThat(rows("DECIMAL(6, 2)", script)).isEqualTo(expected);
        assertThat(rows("DECIMAL(24, 4)", script)).isEqualTo(expected);
    }

    @Test
    void aRangeOfValuesIsExact() {
        StockWorkbench.write(folder.resolve("t.csv"), "v\n10.1\n10.4\n");
        assertThat(StockWorkbench.run(
                                "CREATE STREAM t (v DECIMAL(3, 1)) WITH (path = 't.csv'); SELECT v FROM t [RANGE 0.3 ON v] EMIT CHANGES",
                                folder)
                        .csv())
                .contains("10.4")
                .doesNotContain("retract");
    }

    private static List<String> rows(String type, String script) {
        return StockWorkbench.run(DECLARATIONS.formatted(type) + script, folder).rows().stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof BigDecimal number ? (Object) number.doubleValue() : value)
                        .toList()
                        .toString())
                .toList();
    }
}

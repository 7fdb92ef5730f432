package weir.scripts.uncertainty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.syntax.Script;
import weir.scripts.StockWorkbench;

class GaussianSumRewriteTest {
    @TempDir
    Path folder;

    private Script script(String rows, String select) {
        StockWorkbench.write(folder.resolve("s.csv"), "ts,k,v,d\n" + rows);
        return StockWorkbench.script("""
                CREATE STREAM s (ts BIGINT, k BIGINT, v DOUBLE, d DOUBLE) ORDER BY ts WITH (path = 's.csv');
                CREATE UNCERTAINTY ON s WITH (v = 'GAUSSIAN(v, d)');
                """ + select, folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[TUMBLE 7] GROUP BY k", "[RANGE 9 SLIDE 3]", "[RANGE 4]", "[PARTITION BY k ROWS 2] GROUP BY k"})
    void plainSumsGiveWhatDistributionsDo(String window) {
        var random = new Random(2);
        String rows = IntStream.range(0, 200)
                .mapToObj(row -> "%d,%d,%s,%d\n"
                        .formatted(
                                row,
                                random.nextInt(4),
                                random.nextInt(3) == 0 ? "" : random.nextInt(20),
                                random.nextInt(4)))
                .collect(Collectors.joining());
        Script script = script(rows, """
                SELECT ROUND(EXPECTED(SUM(v)), 6), ROUND(VARIANCE_OF(AVG(3 - 2 * v)), 6), ROUND(PROBABILITY(SUM(v * 0.5) > 10.25), 6),
                       ROUND(PROBABILITY(AVG(v) > 9.01), 6) FROM s""" + window);

        List<List<Object>> plain =
                StockWorkbench.STOCK.run(script, Map.of("optimiser", "off")).rows();

        assertThat(StockWorkbench.STOCK.explain(script, Map.of()))
                .contains("sum-gaussians")
                .doesNotContain("uncertain_law");
        assertThat(StockWorkbench.STOCK.run(script, Map.of()).rows())
                .hasSizeGreaterThan(20)
                .isEqualTo(plain);
    }

    @Test
    void aWrongDeviationIsStillNamed() {
        Script script = script("1,1,5,-1\n", "SELECT EXPECTED(SUM(v)) FROM s [TUMBLE 7]");

        assertThatThrownBy(() -> StockWorkbench.STOCK.run(script, Map.of()))
                .hasMessageContaining("the deviation of s.v is -1.0");
    }
}

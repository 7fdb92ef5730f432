package weir.scripts.sketches;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;
import weir.sketches.SketchLibrary;

class SketchKitTest {
    /** The constants of each family, with sizes so small that every synopsis overflows. */
    private static final Map<String, String> CONSTANTS = Map.of(
            "approx_count_distinct", "16",
            "approx_quantile", "0.4, 16",
            "approx_percentile", "0.9, 16",
            "approx_top_k", "3, 6",
            "reservoir_sample", "4");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FROM s",
                "FROM s [TUMBLE 20] GROUP BY k",
                "FROM s [RANGE 24 SLIDE 2] GROUP BY k",
                "FROM s [ROWS 60]",
                "FROM s [RANGE 8]"
            })
    void everyAggregatePassesTheKit(String from, @TempDir Path folder) {
        SkewedTestRow.write(folder, 1, 160);
        String calls = new SketchLibrary()
                .plugins().stream()
                        .map(plugin -> plugin.describe().name())
                        .map(name -> name + "(v, " + CONSTANTS.get(name.replaceAll("_(lower|upper|error|counts)$", ""))
                                + ") AS " + name)
                        .collect(joining(", "));

        Outcome outcome = new Kit(StockWorkbench.STOCK)
                .check(StockWorkbench.script(SkewedTestRow.STREAM + "SELECT " + calls + " " + from, folder), Map.of());

        for (String error : List.of("approx_quantile_error", "approx_top_k_error", "reservoir_sample_error")) {
            int column = outcome.schema().indexOf(error);
            assertThat(outcome.rows())
                    .as(error)
                    .anyMatch(row -> row.get(column) instanceof Number number && number.doubleValue() > 0);
        }
    }
}

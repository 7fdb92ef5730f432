package weir.scripts.uncertainty;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.scripts.StockWorkbench;

class UncertaintyStateSizeTest {
    private static final String SETUP = """
            CREATE STREAM r (id BIGINT) ORDER BY id SLACK 0 WITH (path = 'r.csv');
            CREATE UNCERTAINTY ON r WITH (existence = '0.5');
            """;

    @Test
    void rowsThatAreHeldForAProbabilityCountAsStateAndAnExpectationHoldsNone(@TempDir Path folder) {
        StockWorkbench.write(
                folder.resolve("r.csv"),
                IntStream.range(0, 9000).mapToObj(id -> id + "\n").collect(joining("", "id\n", "")));
        Map<String, String> limit = Map.of("max_state", "100 KB");

        assertThat(StockWorkbench.STOCK
                        .run(StockWorkbench.script(SETUP + "SELECT EXPECTED(COUNT(*)) FROM r", folder), limit)
                        .rows())
                .hasSize(1);
        assertThatThrownBy(() -> StockWorkbench.STOCK.run(
                        StockWorkbench.script(SETUP + "SELECT PROBABILITY(COUNT(*) > 9) FROM r", folder), limit))
                .hasMessageContaining("max_state");
    }
}

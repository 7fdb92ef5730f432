package weir.scripts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;

/** Passing a limit is an error that names its setting. */
class ResourceLimitsTest {
    private static final String STREAM =
            "CREATE STREAM s (ts BIGINT, k STRING) ORDER BY ts SLACK 0 WITH (path = 's.csv');\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            max_record_size    | 5 B   | SELECT k FROM s
            max_script_size    | 20 B  | SELECT k FROM s
            max_ontology_size  | 20 B  | CREATE QUALITY ON s WITH (ontology = 's.ttl'); SELECT k FROM s
            max_nesting        | 5     | SELECT ((((((ts)))))) FROM s
            max_window_overlap | 5     | SELECT COUNT(*) FROM s [RANGE 6 SLIDE 1]
            max_empty_windows  | 5     | SELECT COUNT(*) FROM s [TUMBLE 1] INCLUDE EMPTY
            max_state          | 10 KB | SELECT COUNT(DISTINCT k) FROM s
            max_state          | 10 KB | SELECT COUNT(*) FROM s [ROWS 100000]
            max_state          | 10 KB | SELECT k FROM s ORDER BY k
            """)
    void aLowLimitRefusesWhatTheDefaultAllows(String setting, String value, String select) {
        StockWorkbench.write(
                folder.resolve("s.csv"),
                IntStream.range(0, 9000)
                        .mapToObj(row -> (row == 0 ? -9 : row) + ",key" + row + "\n")
                        .collect(joining("", "ts,k\n", "")));
        StockWorkbench.write(folder.resolve("s.ttl"), "<urn:example#ok> a <urn:weir:dq#Volume> .");
        Script script = StockWorkbench.script(STREAM + select, folder);

        assertThat(StockWorkbench.STOCK.run(script, Map.of()).rows()).isNotEmpty();
        assertThatThrownBy(() -> StockWorkbench.STOCK.run(script, Map.of(setting, value)))
                .isInstanceOfAny(ScriptException.class, RunException.class)
                .hasMessageContaining(setting);
    }

    @Test
    void anEndlessChainOfOperatorsIsRefused() {
        assertThatThrownBy(() -> StockWorkbench.run("SELECT 1" + "+1".repeat(100_000), folder))
                .hasMessageContainingAll("test.cql:1:80407", "max_nesting");
    }

    @Test
    void anInputThatIsSortedOnDiskGivesTheSameRows() {
        StockWorkbench.write(
                folder.resolve("s.csv"),
                IntStream.range(0, 30_000)
                        .mapToObj(row -> row * 7919 % 1000 + ",key" + row + "\n")
                        .collect(joining("", "ts,k\n", "")));
        Script script = StockWorkbench.script(STREAM.replace("SLACK 0", "") + "SELECT ts, k FROM s", folder);

        List<List<Object>> rows = StockWorkbench.STOCK
                .run(script, Map.of("spool_memory", "16 KB", "batch_size", "100"))
                .rows();

        assertThat(rows)
                .isEqualTo(IntStream.range(0, 30_000)
                        .mapToObj(row -> List.<Object>of(row * 7919L % 1000, "key" + row))
                        .sorted(Comparator.comparing(row -> (Long) row.get(0)))
                        .toList());
    }
}

package weir.scripts.sketches;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.problem.ScriptException;
import weir.scripts.StockWorkbench;

class SketchArgumentErrorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            APPROX_COUNT_DISTINCT(v, 15)           | the size must be a constant from 16 to 1000000, such as 4096
            APPROX_COUNT_DISTINCT_UPPER(v, k)      | the size must be a constant
            APPROX_COUNT_DISTINCT(v, NULL)         | the size must be a constant
            APPROX_COUNT_DISTINCT(v, 4294967312)   | the size must be a constant
            APPROX_COUNT_DISTINCT(v, 0.05)         | (BIGINT, BIGINT)
            APPROX_QUANTILE(v, 95)                 | the fraction must be a constant from 0 to 1, such as 0.95
            APPROX_QUANTILE(v, -0.1)               | the fraction must be a constant
            APPROX_QUANTILE_ERROR(v, 0.5, 100001)  | the size must be a constant from 16 to 100000, such as 800
            APPROX_TOP_K(v, 0)                     | k must be a constant from 1 to 100000, such as 5
            APPROX_TOP_K(v, 1000)                  | a size of 768 cannot list 1000 values; give a size of at least 1000 after k
            APPROX_TOP_K(v, 3, k::STRING)          | the separator must be a constant text, such as ', '
            RESERVOIR_SAMPLE(v, -1)                | the size must be a constant from 1 to 100000, such as 100
            RESERVOIR_SAMPLE(v / 2)                | CAST changes a type
            """)
    void aWrongArgumentIsRefusedAtItsCallWithTheCure(String call, String cure, @TempDir Path folder) {
        assertThatThrownBy(() -> StockWorkbench.run(SkewedTestRow.STREAM + "SELECT " + call + " FROM s", folder))
                .isInstanceOf(ScriptException.class)
                .hasMessageContainingAll("test.cql:2:8", cure);
    }
}

package weir.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.plugin.Options;
import weir.api.syntax.Language;
import weir.api.syntax.Script;
import weir.api.syntax.Statement;

class UnsupportedKeywordTest {
    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            SELECT v FROM s NATURAL JOIN p                       → 17 → no NATURAL JOIN
            SELECT v FROM s POSITIONAL JOIN p                    → 17 → no POSITIONAL
            SELECT v FROM s TABLESAMPLE SYSTEM (1)               → 17 → no TABLESAMPLE
            SELECT v FROM s MINUS SELECT v FROM p                → 17 → write EXCEPT
            SELECT v ISNULL FROM s                               → 10 → write IS NULL
            SELECT v NOTNULL, w FROM s                           → 10 → write IS NOT NULL
            SELECT v COLLATE "C" FROM s                          → 10 → no COLLATE
            SELECT v FROM s ANY LEFT JOIN p USING (k)            → 17 → no ANY JOIN
            SELECT v FROM s LFET JOIN p USING (k)                → 17 → did you mean 'LEFT'?
            SELECT 0x10                                          → 8  → is no number
            SELECT 1e FROM s                                     → 8  → is no number
            SELECT 1_000                                         → 8  → is no number
            """)
    void aWordOfAnotherDialectIsNamedWithItsCure(String text, int column, String message) {
        assertThatThrownBy(() -> parse(text, Options.NONE))
                .hasMessageStartingWith("test.cql:1:" + column + ":")
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE STREAM s (asof TIMESTAMP, window BIGINT, minus BIGINT, anti AS -minus) ORDER BY asof",
                "SELECT asof, s.window, MAX(minus) AS semi, isnull FROM s WHERE pivot > 1 GROUP BY asof, window ORDER BY qualify",
                "SELECT v \"anti\" FROM s AS asof JOIN window USING (semi)",
                "SELECT lookup.v FROM s lookup JOIN p lft ON lft.k = lookup.k"
            })
    void itIsStillAName(String text) {
        assertThat(parse(text, Options.NONE)).hasSize(1);
    }

    @Test
    void aStoredScriptKeepsItsAliases() {
        assertThat(parse("SELECT v window FROM s", Options.of(Map.of(Language.STORED.name(), "true"))))
                .hasSize(1);
    }

    private static List<Statement> parse(String text, Options settings) {
        return new CqlLanguage().parse(new Script("test.cql", text, Path.of("")), settings);
    }
}

package weir.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;

class NestingLimitTest {
    /** A script is the start, the opening so many times, the core, and the closing as many times. */
    private record NestedScript(String start, String opening, String core, String closing) {
        String at(int depth) {
            return start + opening.repeat(depth) + core + closing.repeat(depth);
        }
    }

    static Stream<NestedScript> scripts() {
        return Stream.of(
                new NestedScript("SELECT ", "(", "1", ")"),
                new NestedScript("SELECT ", "f(", "1", ")"),
                new NestedScript("SELECT ", "TRIM(", "a", ")"),
                new NestedScript("SELECT ", "CAST(", "a", " AS INT)"),
                new NestedScript("SELECT ", "NOT ", "a", ""),
                new NestedScript("SELECT ", "- ", "a", ""),
                new NestedScript("SELECT ", "", "a", " + 1"),
                new NestedScript("SELECT ", "", "a", "::INT"),
                new NestedScript("SELECT ", "", "a", " IS NULL"),
                new NestedScript("SELECT ", "CASE WHEN a THEN ", "1", " END"),
                new NestedScript("SELECT ", "CASE WHEN end THEN ", "end", " END"),
                new NestedScript("SELECT ISTREAM ", "(", "1", ")"),
                new NestedScript("", "(", "SELECT 1", ")"),
                new NestedScript("", "SELECT * FROM (", "SELECT 1", ")"),
                new NestedScript("", "SELECT * FROM f((", "SELECT 1", "))"),
                new NestedScript("", "WITH a AS (", "SELECT 1", ") SELECT 1"),
                new NestedScript("SELECT * FROM ", "(", "a", " JOIN b ON p)"),
                new NestedScript("SELECT * FROM ", "", "a", ", b"),
                new NestedScript("", "", "SELECT 1", " UNION SELECT 1"));
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void whatIsWithinTheLimitParses(NestedScript script) {
        assertThat(SyntaxTreePrinter.parse(script.at(60))).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void whatIsFarPastTheLimitIsRefusedByItsName(NestedScript script) {
        assertThatThrownBy(() -> SyntaxTreePrinter.parse(script.at(5_000)))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining("more than 200 deep")
                .hasMessageContaining("max_nesting");
    }

    @Test
    void theRefusalPointsAtTheFirstBracketTooMany() {
        assertThatThrownBy(() -> SyntaxTreePrinter.parse("SELECT ((((1))))", Options.of(Map.of("max_nesting", "3"))))
                .hasMessageStartingWith("test.cql:1:11: this nests more than 3 deep");
    }

    @Test
    void aScriptMayRaiseTheLimit() {
        assertThat(SyntaxTreePrinter.parse("SET max_nesting = 400; SELECT a" + " + 1".repeat(300)))
                .hasSize(2);
    }

    @Test
    void aLimitThatNoStackCanHoldStillGivesAPlacedError() {
        assertThatThrownBy(() -> SyntaxTreePrinter.parse(
                        "SET max_nesting = 1000000; SELECT " + "(".repeat(10_000) + "1" + ")".repeat(10_000)))
                .isInstanceOf(ScriptException.class)
                .hasMessageStartingWith("test.cql:1:28: this nests too deeply");
    }

    @Test
    void longListsAreNoNesting() {
        assertThat(SyntaxTreePrinter.parse("SELECT a IN (0" + ", 1".repeat(5_000) + ")" + " OR b".repeat(5_000)))
                .hasSize(1);
    }

    @Test
    void aShortTextThatSpellsOutAVastTreeIsRefused() {
        assertThatThrownBy(() -> SyntaxTreePrinter.parse("SELECT a" + " BETWEEN 1 AND 2".repeat(60)))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining("parts when it is spelled out");
    }
}

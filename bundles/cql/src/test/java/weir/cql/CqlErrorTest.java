package weir.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;

/** In each script, an @ stands just before the word that the error must point at. */
class CqlErrorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            @SELCT a FROM s                                   → did you mean 'SELECT'?
            SELECT a @FORM s                                  → did you mean 'FROM'?
            SELECT * @FORM s                                  → did you mean 'FROM'?
            SELECT a @FORM s [TUMBLE 1 DAY]                   → did you mean 'FROM'?
            SELECT a FROM s @WERE a > 1                       → did you mean 'WHERE'?
            SELECT a FROM s @GRUOP BY a                       → did you mean 'GROUP'?
            SELECT a FROM s @JION t ON p                      → did you mean 'JOIN'?
            SELECT a FROM s x @LETF JOIN t ON p               → did you mean 'LEFT'?
            SELECT a FROM s [@TUMBEL 1 DAY]                   → did you mean 'TUMBLE'?
            SELECT a FROM s [RANGE 1 DAY @SLID 1 HOUR]        → did you mean 'SLIDE'?
            SELECT a FROM s [RANGE 10 @SLID 1]                → did you mean 'SLIDE'?
            SELECT a FROM s [TUMBLE 1 @MINTUE]                → did you mean 'MINUTES'?
            SELECT a FROM s EMIT @CHANGE                      → did you mean 'CHANGES'?
            SELECT a FROM s INCLUDE @EMTPY                    → did you mean 'EMPTY'?
            CREATE @STRAEM s (a INT)                          → did you mean 'STREAM'?
            CREATE STREAM s (a @DOUBEL)                       → did you mean 'DOUBLE'?
            CREATE STREAM s (t INT) ORDER BY t @SLAK 5        → did you mean 'SLACK'?
            DROP @VEIW v                                      → did you mean 'VIEW'?
            """)
    void aMisspeltWordGetsTheNearestValidOne(String script, String message) {
        assertRefused(script, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            SELECT a@, FROM s                                 → remove this ','
            CREATE TABLE t (a INT@,)                          → remove this ','
            CREATE TABLE t (a INT @b INT)                     → is a ',' missing
            CREATE SINK k WITH (a = 'x' @b = 'y')             → is a ',' missing
            CREATE TABLE t (a INT) @SELECT a FROM t           → a ';' is missing
            SET a = 1 @CREATE TABLE t (a INT)                 → a ';' is missing
            CREATE TABLE t (a@, b INT)                        → expected a type
            CREATE TABLE t (@order INT)                       → write "order"
            SELECT a, @group FROM s                           → write "group"
            SELECT a FROM s WHERE@                            → expected an expression
            SELECT a FROM s WHERE a >@; SELECT 1              → expected an expression
            SELECT (a + b @FROM s                             → ')'
            SELECT a FROM s [TUMBLE 1 DAY @GROUP BY a         → ']'
            SELECT a FROM s [@]                               → expected a window
            SELECT @FROM s                                    → expected an expression
            SELECT f(a @b c)                                  → expected ',', ')', IGNORE, ORDER, RESPECT or TO, but
            SELECT a FROM s @TUMBLE 1 DAY                     → in square brackets
            SELECT a FROM s (@TUMBLE 1 DAY)                   → in square brackets
            SELECT a FROM s [@HOP 1 DAY]                      → RANGE 1 HOUR SLIDE
            SELECT a FROM s GROUP BY a @[TUMBLE 1 DAY]        → right after its stream
            SELECT a FROM s [TUMBLE @'1 day']                 → such as 5 MINUTES
            SELECT a FROM s GROUP BY a @WHERE b               → in the order FROM, JOIN, WHERE
            CREATE STREAM s (t INT) @SLACK 5                  → [ORDER BY column [SLACK duration]]
            CREATE OR REPLACE SINK k @(path = 'x')            → name WITH (options)
            SELECT a FROM s JOIN t@                           → ON or USING
            SELECT CASE WHEN a THEN b @FROM s                 → END
            SELECT @'abc FROM s                               → never closed
            SET a = @'x; SET b = 'y';                         → never closed
            SELECT @"abc FROM s                               → never closed
            SELECT 1 @/* and so on                            → never closed
            SELECT @‘a’                                       → typographic quote
            SELECT @`a                                        → never closed
            SELECT a FROM s WHERE a @== 1                     → write = to compare
            SELECT a FROM s WHERE a @&& b                     → write AND
            SELECT @1st FROM s                                → is no number
            SELECT a FROM s LIMIT @9223372036854775808        → too large for a BIGINT
            SELECT @1e999                                     → too large for a DOUBLE
            SELECT @""                                        → a name cannot be empty
            CREATE SINK k WITH (path = 'a', @PATH = 'b')      → given twice
            CREATE SINK k WITH (path = @data/out.csv)         → single quotes
            CREATE SINK k WITH (path = @out.csv)              → single quotes
            SET time_zone = @Europe/Berlin                    → single quotes
            CREATE TABLE t (a INT FROM @"Count")              → single quotes
            """)
    void aSlipIsPlacedAndNamesItsCure(String script, String message) {
        assertRefused(script, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            SELECT a FROM s [ROWS @5 MINUTES]                 → a number of rows
            SELECT a FROM s [ROWS @1.5]                       → must be whole
            SELECT a FROM s [RANGE 1 DAY SLIDE 5 @ROWS]       → a unit of time
            SELECT a FROM s [TUMBLE 5 ROWS @OFFSET 1]         → takes no OFFSET
            SELECT a FROM s [RANGE @5 MINUTES ON ts]          → leave ON out
            SELECT a FROM s [TUMBLE @0.5 MONTHS]              → a whole number
            SELECT INTERVAL @'soon'                           → a number and a unit
            SELECT a FROM s [RANGE INTERVAL @'1 day 2 hours'] → an INTERVAL of its own
            SELECT a FROM s @NATURAL JOIN t                   → USING
            SELECT a FROM TABLE(TUMBLE(@TABLE s, x))          → square brackets
            CREATE TABLE t (a INT PRIMARY KEY, b INT @PRIMARY KEY) → only one PRIMARY KEY
            CREATE TABLE @IF NOT EXISTS t (a INT)             → CREATE OR REPLACE
            CREATE STREAM s (t TIMESTAMP, @WATERMARK FOR t AS t) → SLACK
            """)
    void whatCqlLacksIsRefusedWithWhatToWriteInstead(String script, String message) {
        assertRefused(script, message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void linesAndColumnsAreThoseThatAnEditorShows(String lineEnd) {
        assertThat(problems("\uFEFF-- a comment" + lineEnd + "SELECT" + lineEnd + "\t'🚲' + ) FROM s" + lineEnd))
                .extracting(Problem::place)
                .containsExactly(new Place("test.cql", 3, 8, "\t'🚲' + ) FROM s"));
    }

    @Test
    void eachWrongStatementIsReported() {
        assertThat(problems("SELCT 1;\nSELECT 2;\nSELECT 3 +;"))
                .extracting(problem -> problem.place().toString())
                .containsExactly("test.cql:1:1", "test.cql:3:11");
    }

    private static void assertRefused(String marked, String message) {
        Problem problem = problems(marked.replace("@", "")).get(0);
        assertThat(problem.message()).as(marked).contains(message);
        assertThat(problem.place()).as(problem.toString()).hasToString("test.cql:1:" + (marked.indexOf('@') + 1));
    }

    private static List<Problem> problems(String script) {
        var refusal = catchThrowableOfType(ScriptException.class, () -> SyntaxTreePrinter.parse(script));
        assertThat(refusal).as("the refusal of %s", script).isNotNull();
        return refusal.problems();
    }
}

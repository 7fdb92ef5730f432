package weir.flow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;

class FlowErrorTest {
    /** An @ stands just before the word that the one error must point at. */
    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            q = filter(s, a > @* 2)                                → expected an expression
            q = filter(s, a = @'x); r = filter(s, a = 'y')         → never closed
            q = filter@(s, a > 1                                   → never closed
            q = filter(s, a) @b                                    → expected ';'
            q = filter(s, @, a)                                    → expected an argument
            q = @5                                                 → expected a box
            q = @filter(s)                                         → write filter(input, condition)
            q = filter(s, a, @b)                                   → one too many
            q = filter(@now(s), a)                                 → boxes do not nest
            q = @agregate(s, SUM(a) AS n)                          → did you mean 'aggregate'?
            q = aggregate(s, SUM(a), @havng => p)                  → did you mean 'having'?
            q = aggregate(s, by => a, @BY => b)                    → given twice
            q = join(s, t, on => p, type => @lfet)                 → did you mean 'left'?
            q = @join(s, t, type => left)                          → either on
            q = top(s, @a)                                         → a number of rows
            q = filter(@q, a)                                      → assigned above
            q = filter(@r, a); r = now(s)                          → assigned above
            q = now(s); @Q = now(s)                                → is taken
            CREATE TABLE t (a INT); @t = now(s)                    → is taken
            CREATE TABLE t (a INT); fast = now(t); q = now(@fsat)  → did you mean 'fast'?
            o = output(s); q = now(@o)                             → is an output
            a = filter(s, @); b = now(a); c = now(b)               → expected an argument
            w = now(s); m = map(w, a AS total); q = filter(m, @totl > 1) → did you mean 'total'?
            w = now(s); m = map(w, a); q = filter(m, @b > 1)       → unknown column 'b'
            w = now(s); m = map(w, a, b AS a); q = filter(m, @a)   → two columns named
            w = now(s); m = map(w, a); q = join(@m, t)             → a map cannot stand
            w = now(s); f = filter(w, a); q = join(@f, t, on => p, type => full) → a filter cannot stand
            w = now(s); g = aggregate(w, by => k); q = @aggregate(g, COUNT(*))   → a new window box
            q = now(s); CREATE TABLE t (a @INTEGR)                 → did you mean 'INTEGER'?
            """)
    void aMistakeIsPlacedAndNamesItsCure(String marked, String message) {
        assertThat(problems(marked.replace("@", ""))).singleElement().satisfies(problem -> {
            assertThat(problem.message()).contains(message);
            assertThat(problem.place()).hasToString("test.flow:1:" + (marked.indexOf('@') + 1));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void theErrorsOfBoxesAndDeclarationsComeInTheirOrder(String lineEnd) {
        assertThat(problems(String.join(
                        lineEnd, "\uFEFFa = map(s, '🚲', b +", "  * c);", "SET x;", "b = map(s, '🚲', *a)")))
                .extracting(problem -> problem.place().toString())
                .containsExactly("test.flow:2:3", "test.flow:3:6", "test.flow:4:17");
    }

    @Test
    void aMissingSemicolonIsNamed() {
        assertThatThrownBy(() -> FlowAndCqlSyntaxTrees.flow("CREATE TABLE t (a INT)\nq = now(t)"))
                .hasMessageStartingWith("test.flow:2:1: a ';' is missing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"now(#)", "map(#, a + 1 AS a)", "union(#, s)", "join(#, s)"})
    void aChainOfBoxesKeepsToMaxNesting(String box) {
        String script = IntStream.range(0, 2_000)
                .mapToObj(i -> "b" + (i + 1) + " = " + box.replace("#", "b" + i))
                .collect(joining(";\n", "b0 = now(s);", ""));
        assertThat(problems(script)).allMatch(problem -> problem.message().contains("max_nesting"));
    }

    private static List<Problem> problems(String script) {
        var refusal = catchThrowableOfType(ScriptException.class, () -> FlowAndCqlSyntaxTrees.flow(script));
        assertThat(refusal).as("the refusal of %s", script).isNotNull();
        return refusal.problems();
    }
}

package weir.cql.text;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import weir.api.problem.ScriptException;

/** What other dialects of SQL have and CQL lacks, each refused by name with what to write instead. */
final class UnsupportedSqlForms {
    /** By the words that show the form, of which the parser must have stopped at one. */
    private static final List<Map.Entry<String, String>> FORMS = List.of(
            Map.entry("NATURAL", "there is no NATURAL JOIN; name the columns with JOIN ... USING (a, b)"),
            Map.entry("AT TIME ZONE", "there is no AT TIME ZONE; choose the zone with SET time_zone = '...'"),
            Map.entry("WITHIN GROUP", "there is no WITHIN GROUP; write MEDIAN(x) or PERCENTILE(x, fraction)"),
            Map.entry(
                    "WATERMARK FOR",
                    "there is no WATERMARK clause; after the columns, write ORDER BY ts SLACK 5 SECONDS"),
            Map.entry("( TABLE", "a window follows its stream in square brackets, as in FROM s [TUMBLE 1 MINUTE]"),
            Map.entry("IF NOT EXISTS", "there is no IF NOT EXISTS; write CREATE OR REPLACE"),
            Map.entry("WITH RECURSIVE", "a WITH cannot be recursive"),
            Map.entry("SELECT TOP", "there is no TOP; end the select with ORDER BY ... LIMIT n"),
            Map.entry("& &", "write AND, not &&"),
            Map.entry("| /", "there is no |/; write SQRT(x)"),
            Map.entry("#", "unexpected '#'; a comment starts with --"),
            Map.entry("= =", "write = to compare, not =="),
            Map.entry("/ /", "a comment starts with --, not //"));

    private UnsupportedSqlForms() {}

    static Optional<ScriptException> refusal(ScriptSourceText source, List<Token> tokens, int stop) {
        for (var form : FORMS) {
            List<String> words = List.of(form.getKey().split(" "));
            // The last word of a form may have passed for a name, so the stop can also be just after it.
            boolean opensWithBracket = words.get(0).equals("(");
            int earliest = stop - words.size();
            for (int start = Math.max(0, earliest); start <= stop; start++) {
                if (standsAt(tokens, start, words)) {
                    return Optional.of(source.error(tokens.get(opensWithBracket ? start + 1 : start), form.getValue()));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean standsAt(List<Token> tokens, int start, List<String> words) {
        return start + words.size() <= tokens.size()
                && IntStream.range(0, words.size())
                        .allMatch(i -> words.get(i)
                                .equalsIgnoreCase(tokens.get(start + i).getText()));
    }
}

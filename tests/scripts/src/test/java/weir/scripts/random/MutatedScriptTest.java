package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.scripts.MarkdownExample;
import weir.scripts.StockWorkbench;

/** Damages scripts, ontologies and files at random. What comes of it is a result or a clear error, and never a misread. */
class MutatedScriptTest {
    private static final String[] WORDS = {
        "(",
        ")",
        "[",
        "]",
        ",",
        ";",
        "*",
        "'",
        "\"",
        "-",
        ".",
        "NULL",
        "0",
        "-1",
        "99999999999999999999",
        "9223372036854775807",
        "1e999",
        "''",
        "TRUE",
        "SELECT",
        "DISTINCT",
        "GROUP BY",
        "ORDER BY 1",
        "LIMIT 0",
        "AS",
        "JOIN",
        "OVER ()",
        "COUNT(*)",
        "COMPLETENESS()",
        "QUALITY(*)",
        "INCLUDE EMPTY",
        "EMIT CHANGES",
        "window_start",
        "[NOW]",
        "MONTH",
        "\u0000",
        "é"
    };
    private static final Pattern TOKEN = Pattern.compile("\\s*(?:\\w+|'[^'\\n]*'|\\S)");

    @TempDir
    Path folder;

    @Test
    @Timeout(600)
    void aDamagedScriptOrOntologyGivesAResultOrAPlacedError() throws IOException {
        List<MarkdownExample> examples = MarkdownExample.all();
        var refused = new AtomicInteger();
        SeededTrials.run(600, (seed, report) -> {
            var choices = new SeededChoices(seed);
            MarkdownExample example = examples.get(choices.from(0, examples.size() - 1));
            String ontology = example.files().keySet().stream()
                    .filter(file -> file.endsWith(".ttl") && choices.oneIn(2))
                    .findFirst()
                    .orElse(null);
            String damaged = mutated(
                    ontology == null ? example.script() : example.files().get(ontology), choices);
            example.files()
                    .forEach((file, text) ->
                            StockWorkbench.write(folder.resolve(file), file.equals(ontology) ? damaged : text));
            report.append(damaged);
            try {
                StockWorkbench.STOCK.run(
                        new Script(example.name(), ontology == null ? damaged : example.script(), folder), Map.of());
            } catch (ScriptException wrong) {
                refused.incrementAndGet();
                assertThat(wrong.problems())
                        .as(wrong.getMessage())
                        .allMatch(problem -> problem.place().line() > 0);
                assertIsForUsers(wrong);
            } catch (RunException failure) {
                assertIsForUsers(failure);
            }
        });
        assertThat(refused).hasPositiveValue();
    }

    private static String mutated(String text, SeededChoices choices) {
        var tokens = new ArrayList<>(
                TOKEN.matcher(text).results().map(MatchResult::group).toList());
        for (int changes = choices.of(1, 1, 2); changes > 0; changes--) {
            // Most of a script is declarations, and most of the language is in its last statement.
            int place = choices.from(choices.oneIn(2) ? 0 : Math.max(0, tokens.size() - 40), tokens.size() - 1);
            String other = choices.oneIn(2)
                    ? " " + choices.of(WORDS) + " "
                    : " " + tokens.get(choices.from(0, tokens.size() - 1));
            switch (choices.from(0, 3)) {
                case 0 -> tokens.remove(place);
                case 1 -> tokens.add(place, other);
                default -> tokens.set(place, other);
            }
        }
        return String.join("", tokens);
    }

    private static void assertIsForUsers(RuntimeException error) {
        if (Pattern.compile("Exception|\\bjava\\.(?!time\\b)|\\bweir\\.\\w+\\.[A-Z]|: null\\b|\\bbug\\b")
                .matcher(error.getMessage())
                .find()) {
            throw new IllegalStateException("this is no message for a user: " + error.getMessage(), error);
        }
    }

    /**
     * One line is damaged. Every other row must come out as it was written, or the run must stop. Of the damaged one, each
     * value is its own, NULL, or what its new text plainly says.
     */
    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl"})
    @Timeout(600)
    void aDamagedLineCostsNoOtherRowAndIsNeverLostInSilence(String format) {
        SeededTrials.run(400, (seed, report) -> {
            var choices = new SeededChoices(seed);
            var rows = new ArrayList<List<Object>>();
            var lines = new ArrayList<String>();
            for (long row = 0; row < 12; row++) {
                Instant time = Instant.parse("2024-03-13T08:00:00Z").plusSeconds(row);
                String name = choices.of("Zoë", "a, b", "plain");
                double value = choices.from(-400, 400) / 4.0;
                rows.add(List.of(time.toEpochMilli(), row, name, value));
                lines.add(
                        (format.equals("csv") ? "%s,%d,\"%s\",%s" : "{\"ts\":\"%s\",\"n\":%d,\"name\":\"%s\",\"v\":%s}")
                                .formatted(time, row, name, value));
            }
            int victim = choices.from(0, lines.size() - 1);
            var line = new StringBuilder(lines.get(victim));
            int place = choices.from(0, line.length() - 1);
            line.replace(
                    place,
                    Math.min(line.length(), place + choices.of(0, 1, 1, 5, 99)),
                    choices.of("", "\"", ",", ";", "x", "7", " ", "\n", "\u0000", "{", "}", ".", "\\", "#"));
            lines.set(victim, line.toString());
            StockWorkbench.write(
                    folder.resolve("s." + format),
                    (format.equals("csv") ? "ts,n,name,v\n" : "") + String.join("\n", lines) + "\n");
            report.append(String.join("\n", lines));
            Outcome outcome;
            try {
                outcome = StockWorkbench.run(
                        "CREATE STREAM s (ts TIMESTAMP, n BIGINT, name STRING, v DOUBLE) ORDER BY ts WITH (path = 's.%s'); SELECT * FROM s"
                                .formatted(format),
                        folder);
            } catch (RunException stopped) {
                assertIsForUsers(stopped);
                assertThat(stopped).hasMessageContaining("s." + format);
                return;
            }
            List<Object> original = rows.remove(victim);
            var rest = new ArrayList<>(outcome.rows());
            rows.forEach(row -> assertThat(rest.remove(row))
                    .as("the intact row %s in %s", row, outcome.csv())
                    .isTrue());
            assertThat(!rest.isEmpty()
                            || !outcome.summary().isEmpty()
                            || line.toString().matches("(?s)[\\s,;\"]*|#.*"))
                    .as("the damaged row is kept or reported")
                    .isTrue();
            for (List<Object> row : rest) {
                for (int column = 1; column < row.size(); column++) {
                    Object value = row.get(column);
                    assertThat(value == null || value.equals(original.get(column)) || isSpeltIn(line.toString(), value))
                            .as("%s is in the line", value)
                            .isTrue();
                }
            }
        });
    }

    private static boolean isSpeltIn(String line, Object value) {
        return value instanceof Number number
                ? Pattern.compile("-?(?:\\d+\\.?\\d*|\\.\\d+)")
                        .matcher(line)
                        .results()
                        .anyMatch(found -> Double.parseDouble(found.group()) == number.doubleValue())
                : line.replaceAll("[\"\\\\]", "").contains(value.toString().replaceAll("[\"\\\\]", ""))
                        || line.contains("\\");
    }
}

package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** In every kind of window, UNNEST gives what a join with a table of numbers gives, and an aggregate sees its rows in order of time. */
class UnnestAndOwnAggregateTest {
    private final Kit kit = new Kit(StockWorkbench.STOCK);

    @TempDir
    Path folder;

    @Test
    void unnestingASeriesIsJoiningWithItsNumbers() {
        StockWorkbench.write(folder.resolve("numbers.csv"), "x\n1\n2\n3\n4\n5\n");
        SeededTrials.run(40, (seed, report) -> {
            var choices = new SeededChoices(seed);
            var text = new StringBuilder("CREATE TABLE numbers (x BIGINT) WITH (path = 'numbers.csv');\n");
            var unused = ReferenceInterpreterInput.write(choices, folder, text);
            String join = choices.of("JOIN", "LEFT JOIN");
            String condition = choices.of("TRUE", "x <> 2", "k = 'x'");
            String select = choices.of(
                                    "SELECT k, v, x FROM a @ #",
                                    "SELECT k, COUNT(*), SUM(x), LAST(x) FROM a @ # WHERE g = 'p' GROUP BY k",
                                    "SELECT x, MAX(k) FROM (SELECT k, g, v, x FROM a #) @ GROUP BY x",
                                    "SELECT k, x FROM (SELECT k, COUNT(*) % 6 AS v FROM a @ GROUP BY k) AS c #")
                            .replace(
                                    "@",
                                    choices.oneIn(8)
                                            ? ""
                                            : RandomWindow.random(choices).sql())
                    + choices.of("", " EMIT CHANGES");
            text.append(select);
            Script unnested = script(text, join + " UNNEST(GENERATE_SERIES(1, v)) AS u (x) ON " + condition, report);
            Outcome joined = StockWorkbench.STOCK.run(
                    script(text, join + " numbers ON x <= v AND " + condition, report), Map.of());
            assertThat(kit.shaken(unnested, Map.of(), choices.of(1, 3, 50), seed)
                            .rows())
                    .containsExactlyInAnyOrderElementsOf(joined.rows());
            assertThat(StockWorkbench.STOCK
                            .runDivided(unnested, Map.of(), 3, seed)
                            .rows())
                    .containsExactlyInAnyOrderElementsOf(joined.rows());
        });
    }

    @Test
    void anAggregateSeesTheRowsThatTheReferenceWindowHoldsInTheirOrder() {
        SeededTrials.run(40, (seed, report) -> {
            var choices = new SeededChoices(seed);
            var text = new StringBuilder(UnnestQueryGenerator.SPELL);
            List<ReferenceInterpreterRow> rows =
                    ReferenceInterpreterInput.write(choices, folder, text).a();
            RandomWindow window = choices.oneIn(2) ? RandomWindow.timed(choices) : RandomWindow.byRows(choices);
            boolean distinct = choices.oneIn(3);
            text.append("SELECT k, # FROM a %s WHERE v IS NOT NULL GROUP BY k".formatted(window.sql()));
            assertThat(shaken(script(text, spelling(choices, distinct), report), choices)
                            .rows())
                    .containsExactlyInAnyOrderElementsOf(window.steps().apply(rows).stream()
                            .flatMap(held -> spelled(held.rows(), distinct))
                            .toList());
        });
    }

    @Test
    void anAggregateChangesAsStringAggDoes() {
        SeededTrials.run(30, (seed, report) -> {
            var choices = new SeededChoices(seed);
            var text = new StringBuilder(UnnestQueryGenerator.SPELL);
            var unused = ReferenceInterpreterInput.write(choices, folder, text);
            text.append("SELECT k, # FROM %s WHERE v IS NOT NULL GROUP BY k EMIT CHANGES"
                    .formatted(choices.of(
                            "a " + RandomWindow.random(choices).sql(),
                            "a " + RandomWindow.continuous(choices).sql(),
                            "a",
                            "(SELECT * FROM a UNION ALL SELECT * FROM b)")));
            assertThat(shaken(script(text, spelling(choices, false), report), choices)
                            .rows())
                    .isEqualTo(StockWorkbench.STOCK
                            .run(script(text, "STRING_AGG(v::STRING)", report), Map.of())
                            .rows());
        });
    }

    private static String spelling(SeededChoices choices, boolean distinct) {
        return choices.of("spell(%sv)", "spell(%sv)", "ARRAY_TO_STRING(ARRAY_AGG(%sv), ',')")
                .formatted(distinct ? "DISTINCT " : "");
    }

    private Outcome shaken(Script script, SeededChoices choices) {
        return kit.shaken(
                script, Map.of("optimiser", choices.of("on", "on", "off")), choices.of(1, 3, 50), choices.from(0, 99));
    }

    private static Stream<List<Object>> spelled(List<ReferenceInterpreterRow> rows, boolean distinct) {
        return RandomSelect.groups(
                        rows.stream().filter(row -> row.get("v") != null).toList(), List.of("k"))
                .values()
                .stream()
                .map(group -> {
                    Stream<String> values = group.stream().map(row -> String.valueOf(row.get("v")));
                    return Arrays.asList(
                            group.get(0).get("k"),
                            (distinct ? values.distinct() : values).collect(Collectors.joining(",")));
                });
    }

    private Script script(StringBuilder text, String filling, StringBuilder report) throws IOException {
        String filled = text.toString().replace("#", filling);
        report.append(SeededTrials.filesIn(folder)).append(filled).append('\n');
        return StockWorkbench.script(filled, folder);
    }
}

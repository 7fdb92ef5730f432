package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** Early results of whole batches are those of rows that are read one by one. */
class EarlyResultTest {
    @TempDir
    Path folder;

    private final Kit kit = new Kit(StockWorkbench.STOCK);

    @Test
    void revisionsAreThoseOfSingleRows() {
        SeededTrials.run(60, (seed, report) -> compareWithSingleRows(query(seed, report), seed));
    }

    /** A roster that could end a leaf's service makes each window give its rows as they come. */
    @Test
    void aWindowThatWaitsForItsEvidenceReleasesTheSameRows() {
        SeededTrials.run(40, (seed, report) -> {
            String text = query(seed, report).replace("EMIT CHANGES", "EMIT WHEN COMPLETE");
            String eager = text.replace(
                    "k STRING, since TIMESTAMP FORMAT 'epoch_ms')",
                    "k STRING, since TIMESTAMP FORMAT 'epoch_ms', until TIMESTAMP FORMAT 'epoch_ms')");
            assertThat(withoutEmptyStrangers(compareWithSingleRows(text, seed), text))
                    .containsExactlyInAnyOrderElementsOf(
                            withoutEmptyStrangers(StockWorkbench.run(eager, folder), text));
        });
    }

    /** A device that is not in the roster has empty groups only in the windows that are given after it was first heard. */
    private static List<List<Object>> withoutEmptyStrangers(Outcome outcome, String text) {
        return outcome.rows().stream()
                .filter(row -> !(text.contains("INCLUDE EMPTY")
                        && "w".equals(row.get(1))
                        && row.get(2).equals(0L)))
                .toList();
    }

    private Outcome compareWithSingleRows(String text, long seed) {
        Script script = StockWorkbench.script(text, folder);
        Outcome single = StockWorkbench.STOCK.run(script, Map.of("batch_size", "1"));
        assertThat(StockWorkbench.STOCK.run(script, Map.of()).rows()).isEqualTo(single.rows());
        assertThat(kit.shaken(script, Map.of(), 20, seed).rows()).as("shaken").isEqualTo(single.rows());
        return single;
    }

    private String query(long seed, StringBuilder report) throws IOException {
        var choices = new SeededChoices(seed);
        List<GeneratedFleet> fleets = List.of(GeneratedFleet.random("a", choices), GeneratedFleet.random("b", choices));
        String labels = choices.of(
                "",
                ", COMPLETENESS() AS status",
                ", COVERAGE() AS coverage, MISSING_ROWS() AS missing",
                ", MISSING_PARTS() AS parts");
        String select = choices.oneIn(2)
                ? Stream.generate(() -> RandomQuery.random(choices))
                        .filter(RandomQuery::emitsChanges)
                        .findFirst()
                        .orElseThrow()
                        .sql(labels)
                : grouped(choices, labels);
        String text = GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder)) + select;
        report.append(SeededTrials.filesIn(folder)).append(text);
        return text;
    }

    /** With what random queries lack: empty groups, labels in HAVING, and steps before the window that hold rows or look back. */
    private static String grouped(SeededChoices choices, String labels) {
        String key = choices.of("k", "g");
        String from = choices.of(
                "a",
                "a",
                "a",
                "(SELECT g, k, v FROM a UNION ALL SELECT g, k, v FROM b)",
                "(SELECT g, k, SUM(v) AS v FROM a [TUMBLE 5 ms] GROUP BY g, k)",
                "(SELECT g, k, v - LAG(v) OVER (PARTITION BY k) AS v FROM a)");
        return "SELECT window_start, %s, COUNT(*) AS n, LAST(v) AS v%s FROM %s %s AS q %s GROUP BY %s %s %s EMIT CHANGES"
                .formatted(
                        key,
                        labels,
                        from,
                        choices.of("[TUMBLE 10 ms]", "[RANGE 20 ms SLIDE 5 ms]", "[RANGE 3 ms SLIDE 7 ms]"),
                        choices.of("", "", "WHERE v > 1"),
                        key,
                        from.length() == 1 && choices.oneIn(2) ? "INCLUDE EMPTY" : "",
                        choices.of("", "", "", "HAVING COVERAGE() > 0.5"));
    }
}

package weir.scripts.random;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;

/** Holds queries that are divided as for a cluster against the same on one thread. */
class SimulatedClusterEquivalenceTest {
    private static final List<String> LABELS =
            List.of(", COMPLETENESS() AS status", ", COVERAGE() AS share, MISSING_ROWS() AS lacking");

    private static final Workbench BENCH = StockWorkbench.STOCK.with(new PartitionedTransport());

    @TempDir
    Path folder;

    private final Map<String, Integer> seen = new TreeMap<>();

    @Test
    void anyQueryGivesTheSameRows() {
        SeededTrials.run(100, (seed, report) -> {
            var choices = new SeededChoices(seed);
            var declarations = new StringBuilder();
            ReferenceInterpreterInput.write(choices, folder, declarations);
            compare(declarations + RandomQuery.random(choices).sql(""), choices, seed, report);
        });
        assertThat(seen.keySet())
                .contains("aggregate in shards", "join in shards", "window in shards", "scan in each reader");
    }

    @Test
    void anyQueryGivesTheSameLabels() {
        SeededTrials.run(50, (seed, report) -> {
            var choices = new SeededChoices(seed);
            List<GeneratedFleet> fleets =
                    List.of(GeneratedFleet.random("a", choices), GeneratedFleet.random("b", choices));
            RandomQuery query = RandomQuery.thatCanBeLabelled(choices);
            compare(
                    GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder))
                            + query.sql(LABELS.get(choices.from(0, 1))),
                    choices,
                    seed,
                    report);
        });
    }

    @Test
    void anAsofJoinGivesTheSameRowsAndLabels() {
        SeededTrials.run(20, (seed, report) -> {
            var choices = new SeededChoices(seed);
            List<GeneratedFleet> fleets =
                    List.of(GeneratedFleet.random("a", choices), GeneratedFleet.random("b", choices));
            compare(
                    GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder))
                            + AsofQueryGenerator.random(choices).sql().apply(choices.of("", LABELS.get(0))),
                    choices,
                    seed,
                    report);
        });
        assertThat(seen).containsKey("asof_join in shards");
    }

    @Test
    void subqueriesGiveTheSameRowsAndLabels() {
        SeededTrials.run(20, (seed, report) -> {
            var choices = new SeededChoices(seed);
            List<GeneratedFleet> fleets =
                    List.of(GeneratedFleet.random("a", choices), GeneratedFleet.random("b", choices));
            compare(
                    GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder))
                            + NestedSelectQueryGenerator.random(choices).sql().apply(choices.of("", LABELS.get(0))),
                    choices,
                    seed,
                    report);
        });
        assertThat(seen).containsKey("join in shards");
    }

    @Test
    void evidenceByLeafMergesIntoTheSameLabels() {
        SeededTrials.run(100, (seed, report) -> {
            var choices = new SeededChoices(seed);
            String key = choices.of("k", "g", "g, k", "v", "'all'");
            String groups = key.startsWith("'") ? "" : "GROUP BY " + key;
            String select =
                    "SELECT window_end, %s, COUNT(*), LAST(v), COMPLETENESS(), COVERAGE(), MISSING_ROWS() FROM a %s %s %s %s"
                            .formatted(
                                    key,
                                    RandomWindow.timed(choices).sql(),
                                    choices.of("", "WHERE k <> 'x'"),
                                    groups,
                                    key.equals("v") ? "" : choices.of("", "INCLUDE EMPTY"));
            compare(GeneratedFleet.random("a", choices).declareArrived(folder) + select, choices, seed, report);
        });
        assertThat(seen.get("label in shards")).isGreaterThan(5);
        assertThat(seen.get("merged_label in shards")).isGreaterThan(5);
        assertThat(seen.get("openings in shards")).isGreaterThan(5);
    }

    @Test
    void partitionsThatAreReadApartGiveTheSameLabels() {
        SeededTrials.run(60, (seed, report) -> {
            var choices = new SeededChoices(seed);
            String declarations = Stream.generate(
                            () -> GeneratedFleet.random("a", choices).declareArrived(folder))
                    .filter(text -> text.contains("SLACK"))
                    .findFirst()
                    .orElseThrow();
            List<String> lines = Files.readAllLines(folder.resolve("a.csv"));
            for (String key : ReferenceInterpreterInput.KEYS) {
                StockWorkbench.write(
                        folder.resolve("key-" + key + ".csv"),
                        lines.stream()
                                .skip(1)
                                .filter(line ->
                                        line.contains("," + key + ",") || (key.equals("x") && line.contains(",w,")))
                                .collect(joining("\n", lines.get(0) + "\n", "\n")));
            }
            String key = choices.of("k", "g");
            String select =
                    "SELECT window_end, %s, COUNT(*), SUM(v), COMPLETENESS(), COVERAGE(), MISSING_ROWS() FROM a %s GROUP BY %s %s"
                            .formatted(key, RandomWindow.timed(choices).sql(), key, choices.of("", "INCLUDE EMPTY"));
            compare(
                    declarations.replace("path = 'a.csv'", "transport = 'partitions', path = 'key-*.csv'") + select,
                    choices,
                    seed,
                    report);
        });
        assertThat(seen.get("scan in each reader")).isGreaterThan(40);
    }

    @Test
    void rowsKeepTheirOrderFromOneDivisionToTheNext() {
        SeededTrials.run(60, (seed, report) -> {
            var choices = new SeededChoices(seed);
            var declarations = new StringBuilder();
            ReferenceInterpreterInput.write(choices, folder, declarations);
            String select = choices.of(
                    "SELECT window_end, g, FIRST(d), LAST(k), SUM(d / 7.0) FROM lagged [TUMBLE 10 ms] GROUP BY g",
                    "SELECT window_end, FIRST(d), LAST(k) FROM lagged [RANGE 10 ms SLIDE 5 ms]",
                    "SELECT ts, k, LAG(k) OVER (PARTITION BY d) FROM lagged",
                    "SELECT window_end, k, COUNT(*) AS n FROM lagged [TUMBLE 10 ms] GROUP BY k ORDER BY n DESC LIMIT 1",
                    "SELECT window_start, g, LAST(k) FROM lagged [PARTITION BY g ROWS 2 SLIDE 2] GROUP BY g");
            compare(
                    declarations
                            + "CREATE VIEW lagged AS SELECT ts, k, g, v - LAG(v) OVER (PARTITION BY k) AS d FROM a;\n"
                            + select,
                    choices,
                    seed,
                    report);
        });
        assertThat(seen.get("lag in shards")).isGreaterThan(30);
    }

    private void compare(String text, SeededChoices choices, long seed, StringBuilder report) throws IOException {
        report.append(SeededTrials.filesIn(folder));
        Script script = StockWorkbench.script(choices.oneIn(2) ? inSeveralFiles(text, choices) : text, folder);
        report.append(script.text());
        Outcome alone = BENCH.run(script, Map.of());
        int shards = choices.of(1, 2, 3, 5);
        String plan = BENCH.explainDivided(script, shards);
        report.append('\n').append(plan);
        Pattern.compile("(\\w+) .*\\(runs (in \\d+ shards|in each reader)\\)")
                .matcher(plan)
                .results()
                .forEach(found ->
                        seen.merge(found.group(1) + " " + found.group(2).replaceAll("\\d+ ", ""), 1, Integer::sum));

        Outcome divided = BENCH.runDivided(script, Map.of("batch_size", choices.of("1", "3", "50")), shards, seed);

        boolean gatheredAsTheyCome =
                plan.lines().skip(1).findFirst().orElseThrow().startsWith("exchange");
        if (gatheredAsTheyCome) {
            assertThat(divided.rows()).containsExactlyInAnyOrderElementsOf(alone.rows());
        } else {
            assertThat(divided.rows()).isEqualTo(alone.rows());
        }
        assertThat(counts(divided)).containsExactlyInAnyOrderElementsOf(counts(alone));
    }

    private static List<String> counts(Outcome outcome) {
        return outcome.summary().stream()
                .filter(line -> line.contains(" read, "))
                .toList();
    }

    /** Cuts the file of the stream a in three. */
    private String inSeveralFiles(String text, SeededChoices choices) throws IOException {
        List<String> lines = Files.readAllLines(folder.resolve("a.csv"));
        if (lines.size() < 16) {
            return text;
        }
        int[] cuts = {1, choices.from(4, 7), choices.from(10, 12), lines.size()};
        for (int part = 0; part < 3; part++) {
            StockWorkbench.write(
                    folder.resolve("part-" + part + ".csv"),
                    lines.subList(cuts[part], cuts[part + 1]).stream()
                            .collect(joining("\n", lines.get(0) + "\n", "\n")));
        }
        return text.replace("'a.csv'", "'part-*.csv'");
    }
}

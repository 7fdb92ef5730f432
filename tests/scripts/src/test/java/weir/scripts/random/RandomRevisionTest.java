package weir.scripts.random;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.engine.runtime.revision.ReplayThresholds;
import weir.engine.runtime.revision.RevisionKind;
import weir.kit.Outcome;
import weir.kit.RestartingScriptRunner;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;

/** The net of EMIT CHANGES is the result of a finite run on the final rows, labels included, however the rows came. */
class RandomRevisionTest {
    private static final int ALL_TIME = 500;
    private static final Workbench USUAL = StockWorkbench.STOCK.with(RunningSumLineagePlugins.values());

    /** These take snapshots, let rows go and put replays off within a few dozen rows. */
    private static final List<Workbench> BENCHES = List.of(
            USUAL,
            USUAL.with(new RevisionKind(new ReplayThresholds(2, 1, 3, 1_000_000))),
            USUAL.with(new RevisionKind(new ReplayThresholds(5, 4, 10, 50_000))));

    @TempDir
    Path folder;

    @TempDir
    Path data;

    private int retractions;
    private int completeRows;

    @Test
    void lateRowsCountAsIfTheSlackWereLate() {
        SeededTrials.run(35, (seed, report) -> {
            var choices = new SeededChoices(seed);
            String query = query(choices);
            String declared = declare(fleets(choices));
            int late = choices.of(13, 20, ALL_TIME);
            String prompt = withOrder(declared, "SLACK " + choices.of(0, 2, 6) + " ms");
            String revised = prompt.replace(" ms WITH (path", " ms LATE " + late + " ms WITH (path");
            report.append(SeededTrials.filesIn(folder)).append(revised).append(query);

            compare(revised, withOrder(declared, "SLACK " + late + " ms"), query, choices, seed);
            assertThat(run(revised + query).rows())
                    .as("with no EMIT CHANGES")
                    .isEqualTo(run(prompt + query).rows());
        });
        assertThat(retractions).isGreaterThan(100);
        assertThat(completeRows).isGreaterThan(20);
    }

    @Test
    void correctionsLeaveTheLastVersionOfEachKey() {
        SeededTrials.run(35, (seed, report) -> {
            var choices = new SeededChoices(seed);
            String query = query(choices);
            String declared = declare(fleets(choices)).replace("on_error = 'null'", "on_error = 'drop'");
            for (String stream : List.of("a", "b")) {
                addCorrections(stream, choices);
            }
            String keyed = declared.replace("seq BIGINT)", "seq BIGINT, PRIMARY KEY (k, ts))")
                    .replace("on_error", "deleted = 'v = 9', on_error");
            String finalRows =
                    withOrder(declared, "SLACK " + ALL_TIME + " ms").replaceAll("'([ab])\\.csv'", "'$1_final.csv'");
            String revised =
                    withOrder(keyed, choices.of("SLACK 0 ms LATE ", "SLACK 6 ms LATE ", "SLACK ") + ALL_TIME + " ms");
            report.append(SeededTrials.filesIn(folder)).append(revised).append(query);

            compare(revised, finalRows, query, choices, seed);
            assertThat(run(withOrder(keyed, "SLACK " + ALL_TIME + " ms") + query)
                            .rows())
                    .as("with no EMIT CHANGES")
                    .containsExactlyInAnyOrderElementsOf(run(finalRows + query).rows());
        });
        assertThat(retractions).isGreaterThan(100);
        assertThat(completeRows).isGreaterThan(20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SLACK 0 LATE 100", "SLACK 100"})
    void aDeletedLastRowMovesNoWindow(String slack) {
        StockWorkbench.write(folder.resolve("s.csv"), "ts,v\n1,1\n5,2\n20,3\n30,4\n30,9\n20,9\n");
        assertThat(netOf(run("CREATE STREAM s (ts BIGINT PRIMARY KEY, v BIGINT) ORDER BY ts " + slack
                                + " WITH (path = 's.csv', deleted = 'v = 9'); SELECT v FROM s [RANGE 3] EMIT CHANGES")
                        .rows()))
                .containsExactly(List.of(2L));
    }

    private void compare(String revised, String settled, String query, SeededChoices choices, long seed)
            throws InterruptedException {
        Script script = StockWorkbench.script(revised + query + " EMIT CHANGES", folder);
        Workbench bench = BENCHES.get(choices.from(0, BENCHES.size() - 1));
        List<List<Object>> changes = bench.run(script, Map.of()).rows();
        List<List<Object>> net = netOf(changes);
        assertThat(net).as("the net").containsExactlyInAnyOrderElementsOf(expected(settled, query));
        retractions += (changes.size() - net.size()) / 2;
        completeRows +=
                (int) net.stream().filter(row -> row.contains("COMPLETE")).count();

        Map<String, String> small = Map.of("batch_size", choices.of("1", "3", "20"));
        assertThat(
                        choices.oneIn(6)
                                ? new RestartingScriptRunner(
                                                bench,
                                                script,
                                                small,
                                                data.resolve("seed" + seed),
                                                () -> choices.from(1, 1 + changes.size()))
                                        .rows()
                                : bench.run(script, small).rows())
                .as("in small batches, perhaps across restarts")
                .isEqualTo(changes);
    }

    /** What stands of a continuous relation is all that entered it and has not left. */
    private List<List<Object>> expected(String declared, String query) {
        int start = Math.max(0, query.lastIndexOf(';') + 1);
        if (!query.contains("[")
                || !USUAL.explain(StockWorkbench.script(declared + query + " EMIT CHANGES", folder), Map.of())
                        .contains("changes op at each instant")) {
            return run(declared + query).rows();
        }
        String relation = declared + query.substring(0, start) + "SELECT %s * FROM ("
                + query.substring(start).replace("%", "%%") + ") AS whole";
        var standing = new ArrayList<>(run(relation.formatted("ISTREAM")).rows());
        run(relation.formatted("DSTREAM")).rows().forEach(standing::remove);
        return standing;
    }

    private static List<List<Object>> netOf(List<List<Object>> changes) {
        var standing = new ArrayList<List<Object>>();
        for (List<Object> change : changes) {
            List<Object> row = change.subList(1, change.size());
            assertThat(change.get(0).equals("insert") ? standing.add(row) : standing.remove(row))
                    .as("%s retracts a row that stands", change)
                    .isTrue();
        }
        return standing;
    }

    /** A label on a row that stands is refused, so such a query goes without. So is a shedder. */
    private String query(SeededChoices choices) {
        LabelledQueryShape shape = LabelledQueryShape.of(choices.from(0, 1_000_000));
        RandomLabelledQuery question = shape == LabelledQueryShape.RELATIONAL
                ? RandomLabelledQuery.windowed("", RandomQuery.random(choices)::sql)
                : shape.question(choices, folder);
        if (question.sql().apply("").contains("drop =>")) {
            return query(choices);
        }
        String labels =
                choices.of("", ", COMPLETENESS() AS status", ", COMPLETENESS() AS status, COVERAGE() AS coverage");
        UnaryOperator<String> text =
                more -> question.declarations() + question.sql().apply(more).replace(" EMIT CHANGES", "");
        try {
            var unused = USUAL.explain(
                    StockWorkbench.script(
                            declare(fleets(new SeededChoices(0))) + text.apply(labels) + " EMIT CHANGES", folder),
                    Map.of());
            return text.apply(labels);
        } catch (ScriptException refused) {
            assertThat(refused).hasMessageMatching("(?s).*(the row stands on|has no label).*");
            return text.apply("");
        }
    }

    private static List<GeneratedFleet> fleets(SeededChoices choices) {
        return List.of(GeneratedFleet.random("a", choices), GeneratedFleet.random("b", choices));
    }

    private String declare(List<GeneratedFleet> fleets) {
        return GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder));
    }

    private static String withOrder(String declared, String slack) {
        return declared.replaceAll("(seq BIGINT[^;]*? ORDER BY ts)[^;]*?WITH", "$1 " + slack + " WITH");
    }

    /** Adds new versions and deletions to a stream's file, and writes what stands in the end to another. No row's time is left unreadable. */
    private void addCorrections(String stream, SeededChoices choices) throws IOException {
        var lines = new ArrayList<>(Files.readAllLines(folder.resolve(stream + ".csv")));
        String header = lines.remove(0);
        lines.removeIf(line -> line.startsWith("?"));
        for (int left = choices.of(1, 4, 12); left > 0; left--) {
            int place = choices.from(0, lines.size() - 1);
            String[] cells = lines.get(place).split(",", -1);
            cells[2] = choices.of("0", "3", "7", "9", "9", "?");
            lines.add(Math.min(lines.size(), place + choices.of(1, 3, 30)), String.join(",", cells));
        }
        var standing = new ArrayList<String>();
        for (String line : lines) {
            String key = line.substring(0, line.indexOf(',') + 2);
            if (!line.contains("?")) {
                standing.removeIf(earlier -> earlier.startsWith(key) && !earlier.contains("?"));
            }
            if (!line.startsWith(key + ",9,")) {
                standing.add(line);
            }
        }
        StockWorkbench.write(
                folder.resolve(stream + ".csv"), lines.stream().collect(joining("\n", header + "\n", "\n")));
        StockWorkbench.write(
                folder.resolve(stream + "_final.csv"), standing.stream().collect(joining("\n", header + "\n", "\n")));
    }

    private Outcome run(String text) {
        return USUAL.run(StockWorkbench.script(text, folder), Map.of());
    }
}

package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Batch;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.ScriptException;
import weir.kit.Tail;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;
import weir.scripts.recovery.SessionInDataFolder;

/** A query that is edited at a random moment gives from then on what it would have given had it always run, labels included. */
class EditedQueryEquivalenceTest {
    private static final String LABELS = ", COMPLETENESS() AS status, COVERAGE() AS coverage";

    private static final Workbench BENCH = StockWorkbench.STOCK.with(RunningSumLineagePlugins.values());

    @TempDir
    Path root;

    private int rowsAfterEdits;

    /** The results of one version, each after its time. */
    private static final class Results implements Query.Listener {
        final List<List<Object>> rows = new CopyOnWriteArrayList<>();

        @Override
        public void rows(Batch batch) {
            for (int row = 0; row < batch.size(); row++) {
                var values = new ArrayList<Object>(batch.row(row));
                values.add(0, batch.times()[row]);
                rows.add(values);
            }
        }
    }

    @Test
    void anEditLeavesNoTraceInLaterResults() {
        SeededTrials.run(10, this::compareWithUnedited);
        System.out.printf("%d rows after edits%n", rowsAfterEdits);
        assertThat(rowsAfterEdits).isGreaterThan(20);
    }

    private void compareWithUnedited(long seed, StringBuilder report) throws Exception {
        var choices = new SeededChoices(seed);
        Path folder = Files.createDirectory(root.resolve("seed" + seed));
        LabelledQueryShape shape = LabelledQueryShape.of(seed);
        RandomLabelledQuery first = question(shape, choices, folder);
        RandomLabelledQuery second = choices.oneIn(2) || !first.declarations().isEmpty()
                ? first
                : question(LabelledQueryShape.RELATIONAL, choices, folder);
        List<GeneratedFleet> fleets = List.of(withSlack("a", choices), withSlack("b", choices));
        String declared = GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder))
                        .replaceAll("path = ('[ab]\\.csv')", "transport = 'paced', keep = '1 day', file = $1")
                + first.declarations();
        if (choices.oneIn(2)) {
            declared = declared.replaceAll("SLACK \\d+ ms", "$0 LATE 20 ms");
        }
        if (choices.oneIn(3)) {
            declared = declared.replace("seq BIGINT)", "seq BIGINT, PRIMARY KEY (k, ts))");
        }
        // It keeps both streams connected, and shows when they have been read.
        String reader = "CREATE QUERY reader AS SELECT k FROM a UNION ALL SELECT k FROM b;";
        String before = "CREATE QUERY q AS " + emitting(first.sql().apply(""), declared, folder, choices);
        String after = emitting(second.sql().apply(LABELS), declared, folder, choices);
        report.append(SeededTrials.filesIn(folder))
                .append(declared)
                .append(before)
                .append("\n-- becomes\n")
                .append(after);

        var files = new PacedFileTransport(folder);
        var always = new Results();
        var edited = new Results();
        var old = new Results();
        Map<String, Results> listeners = new HashMap<>(Map.of("always", always, "q", old));
        try (var data = new SessionInDataFolder(BENCH.with(files), folder)) {
            data.settings.put("batch_size", choices.of("1", "5", "4096"));
            data.open();
            start(data, declared + reader + "CREATE QUERY always AS " + after, listeners);
            start(data, before, listeners);
            int share = choices.from(10, 85);
            files.allow(share);
            awaitRest(data, folder, share);
            long edit = data.session.query("q").figures().watermark();
            int given = always.rows.size();
            report.append("\n-- at ")
                    .append(share)
                    .append("%, with the watermark ")
                    .append(edit);

            listeners.put("q", edited);
            Job replacement =
                    data.session.prepare(StockWorkbench.script("CREATE OR REPLACE QUERY q AS " + after, folder));
            if (choices.oneIn(3)) {
                report.append(", and a crash before it has started");
                data.checkpoint();
                data.crash();
                reopen(data, listeners);
            } else {
                start(replacement, listeners);
            }
            if (choices.oneIn(3)) {
                report.append(", and a restart");
                data.close();
                reopen(data, listeners);
            }
            files.allow(PacedFileTransport.WHOLE);
            data.await("q", Query.State.ENDED);
            data.await("always", Query.State.ENDED);

            Query query = data.session.query("q");
            boolean isRelation = query.revises() && query.explain().contains("op at each instant");
            if (isRelation) {
                assertThat(net(withoutTimes(edited.rows)))
                        .containsExactlyInAnyOrderElementsOf(net(withoutTimes(always.rows)));
            } else if (query.revises()) {
                assertThat(net(from(edit, edited.rows)))
                        .containsExactlyInAnyOrderElementsOf(net(from(edit, always.rows)));
            } else {
                List<List<Object>> later = from(edit, always.rows.subList(given, always.rows.size()));
                long latest = old.rows.stream()
                        .mapToLong(row -> (Long) row.get(0))
                        .max()
                        .orElse(Long.MIN_VALUE);
                var expected = new ArrayList<>(
                        from(isRevised(old) ? edit : Math.max(edit, latest + 1), always.rows.subList(0, given)));
                expected.addAll(later);
                assertThat(from(edit, edited.rows)).containsExactlyInAnyOrderElementsOf(expected);
            }
            if (first.equals(second) && !isRelation) {
                assertThat(edited.rows).allMatch(row -> (Long) row.get(0) >= edit, "of a window that was open");
            }
            rowsAfterEdits += edited.rows.size();
        }
    }

    /** Now and then with EMIT CHANGES, if the select takes that. */
    private static String emitting(String select, String declared, Path folder, SeededChoices choices) {
        if (choices.oneIn(2) && !select.endsWith("EMIT CHANGES")) {
            try (Session session =
                    BENCH.with(new PacedFileTransport(folder)).engine().open(Map.of(), warning -> {})) {
                session.check(StockWorkbench.script(declared + select + " EMIT CHANGES", folder));
                return select + " EMIT CHANGES;";
            } catch (ScriptException refused) {
                // It stays as it is.
            }
        }
        return select + ";";
    }

    private static boolean isRevised(Results results) {
        return results.rows.stream().anyMatch(row -> "insert".equals(row.get(1)));
    }

    private static RandomLabelledQuery question(LabelledQueryShape shape, SeededChoices choices, Path folder) {
        return Stream.generate(() -> shape == LabelledQueryShape.RELATIONAL || shape == LabelledQueryShape.PERIODS
                        ? Optional.of(RandomQuery.thatCanBeLabelled(choices))
                                .filter(RandomQuery::isTimed)
                                .map(query -> RandomLabelledQuery.windowed("", query::sql))
                        : Optional.of(shape.question(choices, folder)).filter(RandomLabelledQuery::timed))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
    }

    private static GeneratedFleet withSlack(String name, SeededChoices choices) {
        return Stream.generate(() -> GeneratedFleet.random(name, choices))
                .filter(fleet -> fleet.slack() != null && !fleet.statementsFlow())
                .findFirst()
                .orElseThrow();
    }

    private static void start(SessionInDataFolder data, String script, Map<String, Results> listeners) {
        start(data.session.prepare(StockWorkbench.script(script, data.folder)), listeners);
    }

    private static void start(Job job, Map<String, Results> listeners) {
        job.queries().stream()
                .filter(query -> listeners.containsKey(query.name()))
                .forEach(query -> query.subscribe(listeners.get(query.name())));
        job.start();
    }

    private static void reopen(SessionInDataFolder data, Map<String, Results> listeners) {
        data.open().session.restored().forEach(script -> start(script.job(), listeners));
    }

    /** Waits until every query has been through all the lines that the streams may give. */
    private static void awaitRest(SessionInDataFolder data, Path folder, int share) throws Exception {
        for (String stream : List.of("a", "b")) {
            long lines =
                    Files.readAllLines(folder.resolve(stream + ".csv")).size() * (long) share / PacedFileTransport.WHOLE
                            - 1;
            Tail.await(
                    stream + " was read",
                    () -> data.session.intakes().stream()
                            .anyMatch(intake -> intake.name().equals(stream) && intake.read() >= lines));
        }
        var seen = new AtomicReference<Object>("");
        Tail.await("the queries were at rest", () -> {
            data.checkpoint();
            List<List<Long>> now = data.session.queries().stream()
                    .map(Query::figures)
                    .map(figures -> List.of(figures.rows(), figures.watermark(), figures.backlogBytes()))
                    .toList();
            return now.equals(seen.getAndSet(now)) && now.stream().allMatch(figures -> figures.get(2) == 0);
        });
    }

    private static List<List<Object>> from(long time, List<List<Object>> rows) {
        return rows.stream().filter(row -> (Long) row.get(0) >= time).toList();
    }

    private static List<List<Object>> withoutTimes(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> Stream.concat(Stream.of((Object) 0L), row.stream().skip(1))
                        .toList())
                .toList();
    }

    private static List<List<Object>> net(List<List<Object>> changes) {
        var standing = new ArrayList<List<Object>>();
        for (List<Object> change : changes) {
            var row = new ArrayList<>(change);
            assertThat(row.remove(1).equals("retract") ? standing.remove(row) : standing.add(row))
                    .as("%s retracts a row that stands", change)
                    .isTrue();
        }
        return standing;
    }
}

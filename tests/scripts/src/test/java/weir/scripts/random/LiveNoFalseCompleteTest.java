package weir.scripts.random;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.function.Signature;
import weir.api.function.SimpleFunction;
import weir.api.plugin.Description;
import weir.kit.Outcome;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;

/** The promise holds for a live query that is edited, restarted and given rows with no answer, at random moments. */
class LiveNoFalseCompleteTest {
    private static final long POISON = 6;
    private static final Workbench TOLERANT =
            StockWorkbench.STOCK.with(RunningSumLineagePlugins.values()).with(new FailingFunction(false));

    @TempDir
    Path root;

    private int complete;
    private int wrongButNotComplete;
    private long failedRows;

    /** Gives its argument. One that breaks has no answer for the poison. */
    private record FailingFunction(boolean breaks) implements SimpleFunction {
        @Override
        public Description describe() {
            return Description.of("fragile", "A test's own.");
        }

        @Override
        public List<Signature> signatures() {
            return List.of(Signature.of(Type.BIGINT, Type.BIGINT));
        }

        @Override
        public Object apply(List<Object> arguments) {
            if (breaks && arguments.get(0).equals(POISON)) {
                throw new IllegalArgumentException("poison");
            }
            return arguments.get(0);
        }
    }

    /** One text of the query, and all that it gave across restarts. */
    private static final class QueryVersion implements Query.Listener {
        final RandomLabelledQuery question;

        /** Null unless the question is one, which may revise its rows. */
        final RandomQuery query;

        final List<List<Object>> rows = new ArrayList<>();
        final List<Long> times = new ArrayList<>();
        final String fragile;
        final boolean writes;
        CompletableFuture<Query.Status> end;

        /** @param given null for a random query */
        QueryVersion(RandomLabelledQuery given, SeededChoices choices) {
            query = given != null ? null : firstOf(() -> RandomQuery.thatCanBeLabelled(choices), RandomQuery::isTimed);
            question = given != null ? given : RandomLabelledQuery.windowed("", query::sql);
            writes = !choices.oneIn(3);
            fragile = choices.of("l\\.v\\b", "[lr]\\.v\\b", "r\\.v\\b");
        }

        String sql(String more) {
            return question.sql()
                    .apply(more)
                    .replaceAll("\\b" + fragile, "fragile($0)")
                    .replace("SUM(v", "SUM(fragile(v)");
        }

        List<List<Object>> rowsOf(Outcome outcome) {
            return query != null ? query.actual(outcome) : question.rowsOf(outcome);
        }

        void start(Job job) {
            end = new CompletableFuture<>();
            job.queries().forEach(each -> each.subscribe(this));
            job.start();
        }

        @Override
        public synchronized void rows(Batch batch) {
            for (int row = 0; row < batch.size(); row++) {
                rows.add(batch.row(row));
                times.add(batch.times()[row]);
            }
        }

        @Override
        public void finished(Query.Status status) {
            end.complete(status);
        }

        synchronized List<List<Object>> given() {
            return rowsOf(new Outcome(Schema.EMPTY, rows, times, "", List.of(), List.of()));
        }
    }

    @Test
    void noCompleteRowDiffersFromTheTrueOne() {
        SeededTrials.run(40, this::compareWithTruth);

        System.out.printf(
                "%d COMPLETE, %d wrong and not COMPLETE, %d failed%n", complete, wrongButNotComplete, failedRows);
        assertThat(complete).as("COMPLETE rows").isGreaterThan(30);
        assertThat(wrongButNotComplete)
                .as("wrong rows, which the labels had to catch")
                .isGreaterThan(30);
        assertThat(failedRows).as("rows with no answer").isGreaterThan(10);
    }

    private void compareWithTruth(long seed, StringBuilder report) throws Exception {
        var choices = new SeededChoices(seed);
        Path folder = Files.createDirectory(root.resolve("files"));
        LabelledQueryShape shape = LabelledQueryShape.of(seed);
        RandomLabelledQuery question = shape == LabelledQueryShape.RELATIONAL || shape == LabelledQueryShape.PERIODS
                ? null
                : firstOf(() -> shape.question(choices, folder), RandomLabelledQuery::timed);
        String declared = question == null ? "" : question.declarations();
        List<GeneratedFleet> fleets = List.of(withSlack("a", choices), withSlack("b", choices));
        String arrived = GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder))
                        .replaceAll("path = ('[ab]\\.csv')", "transport = 'paced', file = $1")
                + "CREATE SINK out WITH (path = 'out.csv');" + declared;
        String truth =
                GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareTruth(folder, GeneratedFleet.ALL_TIME))
                        + declared;
        int poisoned = choices.from(0, 20);
        for (String file : List.of("a.csv", "b.csv", "a_true.csv", "b_true.csv")) {
            poison(folder.resolve(file), poisoned);
        }
        report.append(SeededTrials.filesIn(folder)).append(arrived);

        for (QueryVersion version : runDisturbed(arrived, question, folder, choices, report)) {
            List<List<Object>> trueRows =
                    version.rowsOf(TOLERANT.run(StockWorkbench.script(truth + version.sql(""), folder), Map.of()));
            var unmatched = new ArrayList<>(trueRows);
            for (List<Object> row : version.given()) {
                List<Object> values = row.subList(0, row.size() - 1);
                if (row.get(row.size() - 1).equals("COMPLETE")) {
                    complete++;
                    assertThat(unmatched.remove(values))
                            .as("%s of %s is among the true rows %s", row, version.sql(""), trueRows)
                            .isTrue();
                } else if (!trueRows.contains(values)) {
                    wrongButNotComplete++;
                }
            }
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    /** The versions whose rows stand. The revisions of one that was replaced were never finished. */
    private List<QueryVersion> runDisturbed(
            String declarations, RandomLabelledQuery question, Path folder, SeededChoices choices, StringBuilder report)
            throws Exception {
        var files = new PacedFileTransport(folder);
        Workbench bench = TOLERANT.with(files, new FailingFunction(true));
        Map<String, String> settings = Map.of("batch_size", choices.of("1", "5", "4096"));
        var versions = new ArrayList<QueryVersion>();
        var version = new QueryVersion(question, choices);
        Session session = bench.engine().open(folder, settings, warning -> {});
        try {
            version.start(session.prepare(StockWorkbench.script(declarations + creation(version, report), folder)));
            for (int share = choices.from(1, 110); share < PacedFileTransport.WHOLE; share += choices.from(1, 100)) {
                files.allow(share);
                Thread.sleep(choices.from(0, 3));
                report.append("\n-- at ").append(share).append("%");
                if (declarations.contains("metrics.ttl") && choices.oneIn(2)) {
                    report.append(", an edit of the metrics");
                    editMetrics(folder.resolve("metrics.ttl"));
                    assertThat(session.reload()).isEmpty();
                } else if (choices.oneIn(2)) {
                    report.append(", a restart");
                    session.close();
                    session = bench.engine().open(folder, settings, warning -> {});
                    for (Session.Restored script : session.restored()) {
                        if (!script.job().queries().isEmpty()) {
                            version.start(script.job());
                        }
                    }
                } else {
                    if (version.query == null || !version.query.emitsChanges()) {
                        versions.add(version);
                    }
                    version = new QueryVersion(question, choices);
                    version.start(session.prepare(StockWorkbench.script(creation(version, report), folder)));
                }
            }
            files.allow(PacedFileTransport.WHOLE);
            assertThat(version.end.get(2, TimeUnit.MINUTES)).isEqualTo(Query.Status.of(Query.State.ENDED));
            failedRows += session.query("q").dropped().latest().stream()
                    .filter(loss -> loss.detail().contains("poison"))
                    .count();
        } finally {
            session.close();
        }
        versions.add(version);
        return versions;
    }

    private static String creation(QueryVersion version, StringBuilder report) {
        String text = "\nCREATE OR REPLACE QUERY q AS " + (version.writes ? "INSERT INTO out " : "")
                + version.sql(", COMPLETENESS() AS status");
        report.append(text);
        return text;
    }

    private static GeneratedFleet withSlack(String name, SeededChoices choices) {
        return firstOf(() -> GeneratedFleet.random(name, choices), fleet -> fleet.slack() != null);
    }

    private static <T> T firstOf(Supplier<T> random, Predicate<T> wanted) {
        return Stream.generate(random).filter(wanted).findFirst().orElseThrow();
    }

    /** Each limit of a step grows by less than 1, which changes no verdict on whole numbers. */
    private static void editMetrics(Path ontology) throws IOException {
        Files.writeString(ontology, Files.readString(ontology).replaceAll("(dq:max [12])(?:\\.(\\d+))?", "$1.$21"));
    }

    /** Gives the poison to the rows with one number, where they have a value. */
    private static void poison(Path file, int number) throws IOException {
        Files.writeString(
                file,
                Files.readAllLines(file).stream()
                        .map(line -> line.replaceFirst(",\\d," + number + "$", "," + POISON + "," + number))
                        .collect(joining("\n", "", "\n")));
    }
}

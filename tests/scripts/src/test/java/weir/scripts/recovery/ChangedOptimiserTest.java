package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.syntax.Script;
import weir.api.time.EventTime;
import weir.kit.Outcome;
import weir.kit.SimulatedSavepoint;
import weir.kit.Tail;
import weir.kit.Workbench;
import weir.kit.WrappedOperatorKind;
import weir.scripts.StockWorkbench;

/** State is saved under one optimiser and opened under another. The oracle is a run that nothing disturbs. */
class ChangedOptimiserTest {
    private static final int TICKS = 200;
    private static final Map<String, String> SMALL_BATCHES = Map.of("batch_size", "4");
    private static final String STREAM =
            "CREATE STREAM s (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 5 SECONDS WITH (%s);\n";
    private static final List<String> QUERIES = List.of(
            "SELECT window_end, k, SUM(w) AS total FROM (SELECT k, v * 2 AS w, v, seq FROM s) AS d [RANGE 60 SECONDS SLIDE 20 SECONDS] WHERE v > 1 AND seq <> 7 GROUP BY k",
            "SELECT a.seq AS one, b.seq AS other FROM s [TUMBLE 50 SECONDS] AS a JOIN s [TUMBLE 50 SECONDS] AS b ON a.k = b.k WHERE a.v > 2 AND b.v < 3");

    @TempDir
    Path folder;

    /** Runs last, so that no other rewrite undoes it. */
    private record StepRewrite(String name, UnaryOperator<Plan> change) implements Rewrite {
        @Override
        public Description describe() {
            return Description.of(name, "A test's own.");
        }

        @Override
        public Phase phase() {
            return Phase.IMPLEMENT;
        }

        @Override
        public Plan apply(Plan plan, PlanContext context) {
            return plan.transform(change);
        }
    }

    /** The optimiser before and after, and whether a rewrite changes only the stateless steps between two others. */
    static Stream<Arguments> changes() {
        Workbench stock = StockWorkbench.STOCK;
        Stream<Arguments> added = Stream.of(
                        new StepRewrite(
                                "add-steps",
                                step -> step.is(Scan.KIND)
                                        ? new Filter(Project.keeping(step).plan(), Expression.Literal.TRUE).plan()
                                        : step),
                        new StepRewrite("split-filters", ChangedOptimiserTest::split))
                .map(rewrite -> Arguments.of(rewrite.name, stock, stock.with(rewrite), true));
        // Until the stock rewrite is added, one that does nothing has its name.
        Stream<Arguments> stockAdded = Stream.of("push-filters", "prune-columns", "slice-aggregates")
                .map(name -> Arguments.of(name, stock.with(new StepRewrite(name, step -> step)), stock, false));
        return Stream.concat(added, stockAdded);
    }

    private static Plan split(Plan step) {
        if (!step.is(Filter.KIND)) {
            return step;
        }
        List<Expression> conditions = Filter.of(step).condition().conjuncts();
        Plan rows = step.input();
        for (int index = conditions.size() - 1; index >= 0; index--) {
            rows = new Filter(rows, conditions.get(index)).plan();
        }
        return rows;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("changes")
    void aCheckpointOpensAndFinishes(String rewrite, Workbench before, Workbench after) throws Exception {
        var script = new StringBuilder(STREAM.formatted("transport = 'tape'"));
        for (int query = 0; query < QUERIES.size(); query++) {
            script.append("CREATE SINK out%1$d WITH (path = '%1$d.csv'); INSERT INTO out%1$d %2$s;"
                    .formatted(query, QUERIES.get(query)));
        }
        List<String> lines = UpgradeFixtureReadings.json(TICKS, Duration.ofSeconds(1));
        var tape = new ReplayableTransport();
        tape.lines.addAll(lines.subList(0, lines.size() * 2 / 3));
        Path data = folder.resolve("data");
        try (SessionInDataFolder first = new SessionInDataFolder(before.with(tape), data).open()) {
            first.start(script.toString());
            first.awaitRead(tape.lines.size());
            Tail.await(
                    "each query had written",
                    () -> first.read("0.csv").lines().count() > 3
                            && first.read("1.csv").lines().count() > 3);
        }
        // What was read before the checkpoint cannot be read again.
        tape.lines.replaceAll(line -> "spoilt");
        tape.lines.addAll(lines.subList(tape.lines.size(), lines.size()));
        tape.ended = true;

        try (SessionInDataFolder second = new SessionInDataFolder(after.with(tape), data).open()) {
            second.resume();
            for (Query query : second.session.queries()) {
                second.await(query.name(), Query.State.ENDED);
            }
            for (int query = 0; query < QUERIES.size(); query++) {
                second.awaitFile(
                        query + ".csv",
                        StockWorkbench.STOCK
                                .run(overFile(QUERIES.get(query)), Map.of())
                                .csv());
            }
        }
        assertThat(QUERIES).anyMatch(query -> isPlannedOtherwise(overFile(query), before, after));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("changes")
    void aSavepointOfAClusterOpensAndFinishes(String rewrite, Workbench before, Workbench after, boolean keepsIds) {
        var warnings = new ArrayList<String>();
        for (String query : QUERIES) {
            Script script = overFile(query);
            SimulatedSavepoint saved = before.stopDivided(script, SMALL_BATCHES, 3, 70);
            Outcome rest = after.resumeDivided(script, SMALL_BATCHES, saved, 1);

            assertThat(saved.rows()).isNotEmpty();
            assertThat(rest.rows()).isNotEmpty();
            assertThat(Stream.concat(saved.rows().stream(), rest.rows().stream()))
                    .containsExactlyInAnyOrderElementsOf(
                            StockWorkbench.STOCK.run(script, Map.of()).rows());
            warnings.addAll(rest.warnings());
        }
        assertThat(QUERIES).anyMatch(query -> isPlannedOtherwise(overFile(query), before, after));
        assertThat(warnings.stream().noneMatch(warning -> warning.contains("the plan that it was saved with")))
                .as("it took today's plan")
                .isEqualTo(keepsIds);
    }

    /** Runs a stock filter or projection on each batch only when the next has come. */
    private static final class OneBatchBehind implements Operator {
        private final Operator stock;
        private final List<Batch> held = new ArrayList<>();

        OneBatchBehind(Operator stock) {
            this.stock = stock;
        }

        @Override
        public void accept(int input, Batch rows, Output out) {
            release(out);
            held.add(rows);
        }

        private void release(Output out) {
            held.forEach(rows -> stock.accept(0, rows, out));
            held.clear();
        }

        @Override
        public long advance(long watermark, Output out) {
            if (watermark == EventTime.END) {
                release(out);
            }
            return held.stream()
                    .flatMapToLong(rows -> LongStream.of(rows.times()))
                    .reduce(watermark, Math::min);
        }

        @Override
        public void save(StateWriter out) {
            out.writeList(held, out::writeBatch);
        }

        @Override
        public void restore(StateReader in) {
            held.addAll(in.readList(in::readBatch));
        }

        @Override
        public long footprint() {
            return 0;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {Filter.KIND, Project.KIND})
    void aReplacementOfAStatelessStepKeepsItsState(String name) {
        Workbench bench =
                StockWorkbench.STOCK.wrapping(kind -> kind.describe().name().equals(name)
                        ? new WrappedOperatorKind(
                                kind, (step, context) -> new OneBatchBehind(kind.create(step, context)))
                        : kind);
        Script script = overFile(
                "SELECT k, SUM(w) AS total FROM (SELECT k, v * 2 AS w FROM s WHERE v > 1) AS d [TUMBLE 20 SECONDS] GROUP BY k");

        SimulatedSavepoint saved = bench.stopDivided(script, SMALL_BATCHES, 3, 70);
        Outcome rest = bench.resumeDivided(script, SMALL_BATCHES, saved, 1);

        assertThat(Stream.concat(saved.rows().stream(), rest.rows().stream()))
                .containsExactlyInAnyOrderElementsOf(
                        StockWorkbench.STOCK.run(script, Map.of()).rows());
    }

    @Test
    void aSavepointGoesToNoOtherQueryOrTimeZone() {
        Workbench bench = StockWorkbench.STOCK;
        String query = QUERIES.get(0);
        SimulatedSavepoint saved = bench.stopDivided(overFile(query), SMALL_BATCHES, 3, 70);

        for (String other : List.of(
                query.replace("v > 1", "v > 2"),
                query.replace("v * 2", "v * 3"),
                "SET time_zone = 'Asia/Tokyo';" + query)) {
            assertThatThrownBy(() -> bench.resumeDivided(overFile(other), Map.of(), saved, 1))
                    .as(other)
                    .hasMessageContaining("the state of other queries");
        }
    }

    @Test
    void aSavedPlanHasNoOptionOfASourceAndGetsTodays() throws IOException {
        Workbench earlier = StockWorkbench.STOCK.with(new StepRewrite("push-filters", step -> step));
        Script script = overFile(QUERIES.get(1));
        int all = StockWorkbench.STOCK.run(script, Map.of()).rows().size();
        SimulatedSavepoint saved = earlier.stopDivided(script, SMALL_BATCHES, 3, 0);
        Files.move(folder.resolve("readings.jsonl"), folder.resolve("moved.jsonl"));
        Script moved = StockWorkbench.script(script.text().replace("readings.jsonl", "moved.jsonl"), folder);

        assertThat(new String(
                        Base64.getUrlDecoder().decode(saved.plan().substring("plan.".length())),
                        StandardCharsets.ISO_8859_1))
                .contains("window")
                .doesNotContain("readings.jsonl");
        assertThat(StockWorkbench.STOCK
                        .resumeDivided(
                                moved,
                                Map.of(),
                                new SimulatedSavepoint(saved.plan(), 3, List.of(), Map.of(), List.of()),
                                1)
                        .rows())
                .hasSize(all);
    }

    private static boolean isPlannedOtherwise(Script script, Workbench before, Workbench after) {
        return !steps(before.explain(script, Map.of())).equals(steps(after.explain(script, Map.of())));
    }

    private static List<String> steps(String explanation) {
        return explanation.lines().filter(line -> !line.startsWith("rewrites:")).toList();
    }

    private Script overFile(String query) {
        StockWorkbench.write(
                folder.resolve("readings.jsonl"),
                String.join("\n", UpgradeFixtureReadings.json(TICKS, Duration.ofSeconds(1))) + "\n");
        return StockWorkbench.script(STREAM.formatted("path = 'readings.jsonl'") + query, folder);
    }
}

package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.algebra.Filter;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.property.StepPropertyDeclarer;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.kit.Tail;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;

/** A plug-in's operator that declares its properties is treated as a stock one is, and a kind can decline a step. */
class PlugInPropertiesTest {
    private static final String DECLARATIONS = """
            CREATE TABLE roster (k STRING) WITH (path = 'roster.csv');
            CREATE STREAM s (ts BIGINT, k STRING, v BIGINT, x DOUBLE) ORDER BY ts SLACK 2 WITH (path = 's.csv');
            CREATE HIERARCHY ON s (k) FROM roster;
            CREATE COMPLETENESS ON s WITH (every = '5');
            """;
    private static final String QUALITY = "CREATE QUALITY ON s WITH (ontology = 's.ttl');";
    private static final String UNCERTAINTY = "CREATE UNCERTAINTY ON s WITH (existence = '0.5', x = 'GAUSSIAN(x, 2)');";
    private static final Lineage BY_V = new Lineage.Filtering(new Lineage.RowByRow(Set.of("v")));

    @TempDir
    Path folder;

    /** {@code FROM acme(rows)}, which keeps no state and declares what it is told to. */
    private record AcmeKind(
            Function<Schema, UnaryOperator<Batch>> work, Lineage lineage, Consumer<StepPropertyDeclarer> declaration)
            implements OperatorKind {
        @Override
        public Description describe() {
            return Description.of(
                    "acme", "A stranger's operator.", Parameter.required("rows", Parameter.Kind.RELATION, "the rows"));
        }

        @Override
        public Operator.Stateless create(Plan step, OperatorContext context) {
            UnaryOperator<Batch> change = work.apply(step.schema());
            return (input, rows, out) -> out.emit(change.apply(rows));
        }

        @Override
        public Lineage lineage(Plan step) {
            return lineage;
        }

        @Override
        public void declare(Plan step, StepPropertyDeclarer properties) {
            declaration.accept(properties);
        }
    }

    /** A replacement of the stock filter that takes only some conditions, and keeps no row, so that results show where it ran. */
    private record EmptyFilter(Predicate<Expression> takes) implements OperatorKind {
        @Override
        public Description describe() {
            return Description.of(Filter.KIND, "Keeps nothing.");
        }

        @Override
        public boolean accepts(Plan step) {
            return takes.test(Filter.of(step).condition());
        }

        @Override
        public Operator.Stateless create(Plan step, OperatorContext context) {
            return (input, rows, out) -> {};
        }
    }

    @BeforeEach
    void writeTheFiles() {
        StockWorkbench.write(folder.resolve("roster.csv"), "k\na\nb\n");
        StockWorkbench.write(
                folder.resolve("s.csv"),
                "ts,k,v,x\n0,a,1,5\n0,b,3,7\n5,a,2,1\n5,b,5,2\n10,a,3,4\n10,b,1,3\n15,a,7,9\n20,a,1,1\n20,b,2,2\n");
        StockWorkbench.write(folder.resolve("s.ttl"), """
                @prefix dq: <urn:weir:dq#> .
                @prefix : <urn:x#> .
                :small a dq:Range ; dq:column "v" ; dq:max 3 .
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, SUM(v), COMPLETENESS(), COVERAGE() FROM @ [TUMBLE 10] GROUP BY k",
                "SELECT k, COUNT(*), COMPLETENESS() FROM @ [TUMBLE 10] GROUP BY k INCLUDE EMPTY",
                "SELECT k, SUM(v), COMPLETENESS() FROM @ [PARTITION BY k ROWS 2] GROUP BY k",
                QUALITY + "SELECT k, QUALITY(small), COMPLETENESS() FROM @ [TUMBLE 10] GROUP BY k",
                UNCERTAINTY + "SELECT k, EXPECTED(SUM(x)), PROBABILITY(COUNT(*) > 1) FROM @ [TUMBLE 10] GROUP BY k"
            })
    void anOperatorThatSaysItDropsRowsIsTreatedAsAFilter(String query) {
        Workbench bench = StockWorkbench.STOCK.with(oddRows(BY_V, properties -> {}));
        Script script = script(query.replace("@", "acme(s)"));
        Outcome filtered = bench.run(script(query.replace("@", "(SELECT * FROM s WHERE v % 2 = 1)")), Map.of());

        assertThat(filtered.rows()).hasSizeGreaterThan(3);
        assertThat(new Kit(bench).check(script, Map.of()).rows()).isEqualTo(filtered.rows());
        assertThat(bench.runDivided(script, Map.of(), 3, 1).rows())
                .containsExactlyInAnyOrderElementsOf(filtered.rows());
    }

    @Test
    void onlyALineageGivesLabels() {
        String query = "SELECT COMPLETENESS() FROM acme(s) [TUMBLE 10] GROUP BY k";

        assertThat(run(oddRows(BY_V, properties -> {}), query).csv()).contains("COMPLETE\n", "PARTIAL");
        assertThat(run(oddRows(new Lineage.Undeclared(), properties -> {}), query)
                        .rows())
                .containsOnly(List.of("UNKNOWN"));
    }

    @Test
    void uncertaintyStopsAtAnOperatorThatMayDropRowsByAnUncertainColumn() {
        var byAnyColumn = oddRows(new Lineage.Filtering(new Lineage.RowByRow()), properties -> {});

        assertThatThrownBy(() -> run(byAnyColumn, UNCERTAINTY + "SELECT EXISTENCE() FROM acme(s)"))
                .hasMessageContaining("uncertainty cannot be followed through ACME");
    }

    @Test
    void rowsThatStayInOrderAreNotSortedAgain() {
        Script script =
                StockWorkbench.script(LiveSessionFixture.PUSHED + "SELECT COUNT(*) FROM acme(s) [ROWS 2]", folder);

        assertThat(StockWorkbench.STOCK.with(oddRows(BY_V, properties -> {})).explain(script, Map.of()))
                .contains("by event time");
        assertThat(StockWorkbench.STOCK
                        .with(oddRows(BY_V, StepPropertyDeclarer::keepsOrder))
                        .explain(script, Map.of()))
                .doesNotContain("by event time");
    }

    @Test
    void anOperatorThatSaysItRetractsGivesARelation() throws Exception {
        try (var live = new LiveSessionFixture(
                StockWorkbench.STOCK.with(retractingNegatives(properties -> properties.retracts(true))),
                folder,
                Map.of())) {
            Tail tail = live.start(LiveSessionFixture.PUSHED + "SELECT MAX(ABS(v)) FROM acme((SELECT k, v FROM s))");
            live.push(1, "a", 5);
            live.push(2, "a", 9);
            live.push(3, "a", -9);
            live.advance(4);

            assertThat(tail.next(3)).containsExactly("5", "9", "5");
        }
    }

    @Test
    void theKitCatchesWhatIsDeclaredWrongly() {
        assertThatThrownBy(() -> check(oddRows(new Lineage.RowByRow(), properties -> {})))
                .hasMessageContaining("it gave 7 rows for 9");
        assertThatThrownBy(() ->
                        check(oddRows(new Lineage.Filtering(new Lineage.RowByRow(Set.of("k"))), properties -> {})))
                .hasMessageContaining("contradicts its lineage");
        assertThatThrownBy(() -> check(oddRows(BY_V, properties -> properties.key(List.of("k")))))
                .hasMessageContaining("agree on the key");
        assertThatThrownBy(() -> check(oddRows(BY_V, properties -> properties.eventTime("v"))))
                .hasMessageContaining("should hold the event time");

        StockWorkbench.write(folder.resolve("s.csv"), "ts,k,v,x\n1,a,1,0\n0,a,-1,0\n");
        assertThatThrownBy(() -> check(oddRows(BY_V, StepPropertyDeclarer::sortsByTime)))
                .hasMessageContaining("out of order");
        assertThatThrownBy(() -> check(retractingNegatives(properties -> {})))
                .hasMessageContaining("it retracted a row");
    }

    @Test
    void aStepThatAReplacementDeclinesGoesToTheNextBest() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            List<Tail> tails = live.startAll(
                    LiveSessionFixture.PUSHED + "SELECT v FROM s WHERE k = 'a'; SELECT v FROM s WHERE v > 0");
            var replacement = new EmptyFilter(condition -> condition.columns().contains("k"));
            live.bench.install(replacement, "acme", 1);
            Tail.await("it took over", () -> tails.get(0).query().bundles().contains("acme"));
            live.push(1, "a", 1);
            assertThat(tails.get(1).next()).isEqualTo("1");
            assertThat(tails.get(1).query().bundles()).doesNotContain("acme");
            assertThat(live.prepare("SELECT v FROM s WHERE k = 'b'").explain()).contains("[acme]");
            assertThat(live.prepare("SELECT v FROM s WHERE v = 1").explain()).doesNotContain("[acme]");

            live.bench.uninstall(replacement);
            Tail.await("it left", () -> !tails.get(0).query().bundles().contains("acme"));
            live.push(2, "a", 2);
            assertThat(tails.get(0).next()).isEqualTo("2");
        }
    }

    @Test
    void aReplacementThatThrowsWhenItIsAskedTakesNothingOver() throws Exception {
        try (var live = new LiveSessionFixture(folder, Map.of())) {
            Tail tail = live.start(LiveSessionFixture.PUSHED + "SELECT v FROM s WHERE v > 0");
            live.push(1, "a", 1);
            assertThat(tail.next()).isEqualTo("1");
            live.bench.install(
                    new EmptyFilter(condition -> {
                        throw new IllegalStateException("no idea");
                    }),
                    "acme",
                    1);
            live.awaitWarning("no idea");
            live.push(2, "a", 2);

            assertThat(tail.next()).isEqualTo("2");
        }
    }

    @Test
    void aStepThatEveryKindDeclinesIsAnError() {
        Workbench bench = StockWorkbench.STOCK.wrapping(
                kind -> kind.describe().name().equals(Filter.KIND) ? new EmptyFilter(condition -> false) : kind);

        assertThatThrownBy(() -> bench.run(script("SELECT v FROM s WHERE v > 0"), Map.of()))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining("every operator named filter declines");
    }

    private static AcmeKind oddRows(Lineage lineage, Consumer<StepPropertyDeclarer> declaration) {
        return new AcmeKind(
                schema -> rows -> rows.take(IntStream.range(0, rows.size())
                        .filter(row -> rows.column(schema.indexOf("v")).value(row) instanceof Long v && v % 2 != 0)
                        .toArray()),
                lineage,
                declaration);
    }

    /** A row with a negative v retracts the one with the positive. */
    private static AcmeKind retractingNegatives(Consumer<StepPropertyDeclarer> declaration) {
        return new AcmeKind(
                schema -> rows -> {
                    long[] values = ((LongColumn) rows.column(schema.indexOf("v"))).values();
                    var retractions = new boolean[rows.size()];
                    IntStream.range(0, rows.size()).forEach(row -> retractions[row] = values[row] < 0);
                    var columns = new ArrayList<>(rows.columns());
                    columns.set(
                            schema.indexOf("v"),
                            new LongColumn(
                                    Type.BIGINT,
                                    LongStream.of(values).map(Math::abs).toArray(),
                                    null));
                    return new Batch(columns, rows.times(), retractions);
                },
                new Lineage.Undeclared(),
                declaration);
    }

    private Script script(String query) {
        return StockWorkbench.script(DECLARATIONS + query, folder);
    }

    private Outcome run(OperatorKind kind, String query) {
        return StockWorkbench.STOCK.with(kind).run(script(query), Map.of());
    }

    private void check(OperatorKind kind) {
        new Kit(StockWorkbench.STOCK.with(kind)).check(script("SELECT * FROM acme(s)"), Map.of());
    }
}

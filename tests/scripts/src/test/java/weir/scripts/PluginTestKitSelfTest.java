package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Reach;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;

/** The kit must catch the faults that it is there for. */
class PluginTestKitSelfTest {
    private static final String SCRIPT = """
            CREATE STREAM s (n BIGINT) WITH (path = 's.csv');
            SELECT * FROM numbered(s);
            """;

    private enum OperatorFault {
        NONE,
        FORGETS_ITS_COUNT,
        COUNTS_BATCHES
    }

    private record NumberingKind(OperatorFault fault, Lineage declared) implements OperatorKind {
        @Override
        public Lineage lineage(Plan step) {
            return declared;
        }

        @Override
        public Description describe() {
            return Description.of(
                    "numbered", "Numbers rows.", Parameter.required("rows", Parameter.Kind.RELATION, "the rows"));
        }

        @Override
        public Plan plan(Arguments arguments, PlanContext context) {
            return Plan.carrying(
                    "numbered",
                    Parameters.NONE,
                    List.of(arguments.relations().get(0).plan()),
                    Schema.of(new Field("number", Type.BIGINT)));
        }

        @Override
        public Operator create(Plan step, OperatorContext context) {
            return new Operator() {
                private long count;

                @Override
                public void accept(int input, Batch rows, Output out) {
                    out.emit(rows.plus(List.of(new LongColumn(
                            Type.BIGINT,
                            LongStream.range(count, count + rows.size()).toArray(),
                            null))));
                    count += fault == OperatorFault.COUNTS_BATCHES ? 1 : rows.size();
                }

                @Override
                public void save(StateWriter out) {
                    out.writeLong(fault == OperatorFault.FORGETS_ITS_COUNT ? 0 : count);
                }

                @Override
                public void restore(StateReader in) {
                    count = in.readLong();
                }

                @Override
                public long footprint() {
                    return 0;
                }
            };
        }
    }

    @TempDir
    Path folder;

    private Outcome check(OperatorFault fault) {
        return check(fault, new Lineage.Undeclared());
    }

    private Outcome check(OperatorFault fault, Lineage declared) {
        StockWorkbench.write(folder.resolve("s.csv"), "n\n" + "8\n7\n".repeat(10));
        return new Kit(StockWorkbench.STOCK.with(new NumberingKind(fault, declared)))
                .check(StockWorkbench.script(SCRIPT, folder), Map.of());
    }

    @Test
    void passesASoundOperator() {
        assertThat(check(OperatorFault.NONE).rows()).hasSize(20).endsWith(List.of(7L, 19L));
    }

    @Test
    void passesALineageThatNamesAllThatIsRead() {
        assertThat(check(OperatorFault.NONE, new Lineage.History(List.of(), new Reach.Everything()))
                        .rows())
                .hasSize(20);
    }

    static List<Lineage> tooNarrow() {
        return List.of(
                new Lineage.RowByRow(),
                new Lineage.History(List.of(), new Reach.Rows(3)),
                new Lineage.History(List.of(), new Reach.Time(3)),
                new Lineage.History(List.of("n"), new Reach.Everything()));
    }

    @ParameterizedTest
    @MethodSource("tooNarrow")
    void failsAnOperatorThatReadsMoreThanItsLineageSays(Lineage declared) {
        assertThatThrownBy(() -> check(OperatorFault.NONE, declared)).hasMessageContaining("contradicts its lineage");
    }

    @Test
    void anOperatorWithAHistoryGetsItsRowsInOrderUnderASlack() {
        StockWorkbench.write(folder.resolve("s.csv"), "ts\n2\n1\n3\n");
        Script script = StockWorkbench.script("""
                CREATE STREAM s (ts BIGINT) ORDER BY ts SLACK 5 WITH (path = 's.csv');
                SELECT * FROM numbered(s);
                """, folder);
        var numberingKind =
                new NumberingKind(OperatorFault.NONE, new Lineage.History(List.of(), new Reach.Everything()));

        assertThat(new Kit(StockWorkbench.STOCK.with(numberingKind))
                        .check(script, Map.of())
                        .rows())
                .containsExactly(List.of(1L, 0L), List.of(2L, 1L), List.of(3L, 2L));
    }

    @ParameterizedTest
    @EnumSource(names = {"FORGETS_ITS_COUNT", "COUNTS_BATCHES"})
    void failsAFaultyOne(OperatorFault fault) {
        assertThatThrownBy(() -> check(fault))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("shaken, with batch_size");
    }
}

package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import weir.api.algebra.Join;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.syntax.Script;
import weir.kit.SimulatedSavepoint;
import weir.kit.Workbench;
import weir.kit.WrappedOperatorKind;
import weir.scripts.StockWorkbench;
import weir.scripts.random.RunningSumLineagePlugins;

/** A savepoint of version 1.0 opens only under the very plan that it was saved with. The stored fingerprints are what that version gave for three shards. */
class SavepointPlanUpgradeTest {
    private static final Path PLANS = Path.of("src/test/stored/plans").toAbsolutePath();
    private static final Workbench BENCH = StockWorkbench.STOCK.with(RunningSumLineagePlugins.values());

    @ParameterizedTest
    @CsvFileSource(files = "src/test/stored/plans/fingerprints.tsv", delimiter = '\t')
    void aScriptCanBePlannedAsVersion1Did(String fingerprint, String language, String query) throws IOException {
        var script =
                new Script("script." + language, Files.readString(PLANS.resolve("declarations.cql")) + query, PLANS);
        var saved = new SimulatedSavepoint(fingerprint, 3, List.of(), Map.of(), List.of());
        assertThat(BENCH.resumeDivided(script, Map.of("plan_as", "1.0"), saved, 1)
                        .warnings())
                .noneMatch(warning -> warning.contains("the plan that it was saved with"));
    }

    /** The join starts with no interval, as in that version, and has one after its first restart. */
    @Test
    void anInnerJoinThatForgetsGoesOnFromTheStateOfOneThatDidNot(@TempDir Path folder) {
        StockWorkbench.write(
                folder.resolve("s.csv"),
                IntStream.range(0, 400)
                        .mapToObj(row -> row / 2 + "," + row % 3)
                        .collect(Collectors.joining("\n", "ts,k\n", "\n")));
        Script script = StockWorkbench.script("""
                CREATE STREAM s (ts BIGINT, k BIGINT) ORDER BY ts SLACK 2 WITH (path = 's.csv');
                SELECT a.ts, b.ts AS later FROM s AS a JOIN s AS b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + 9""", folder);
        List<List<Object>> expected = StockWorkbench.STOCK.run(script, Map.of()).rows();

        for (int seed = 0; seed < 4; seed++) {
            var versions = new ArrayList<Integer>();
            Workbench upgraded = StockWorkbench.STOCK.wrapping(kind ->
                    !kind.describe().name().equals(Join.KIND)
                            ? kind
                            : new WrappedOperatorKind(kind, (step, context) -> {
                                Plan standing =
                                        step.withParameters(step.parameters().with(Join.INTERVAL, null));
                                Operator join = versions.isEmpty()
                                        ? new Version1Join(kind.create(standing, context))
                                        : kind.create(step, context);
                                versions.add(join.stateVersion());
                                return join;
                            }));
            assertThat(upgraded.runDivided(script, Map.of("batch_size", "1"), 1, seed)
                            .rows())
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(expected);
            assertThat(versions).startsWith(1, 2);
        }
    }

    /** A join at each instant that saves as version 1 did. Its key is its second column. */
    private record Version1Join(Operator join) implements Operator {
        @Override
        public void accept(int input, Batch rows, Output out) {
            join.accept(input, rows, out);
        }

        @Override
        public long advance(long watermark, Output out) {
            return join.advance(watermark, out);
        }

        @Override
        public void save(StateWriter out) {
            var today = new StateWriter();
            join.save(today);
            var in = new StateReader(today.toBytes(), join.stateVersion());
            out.writeBatch(in.readBatch());
            saveSide(in.readBatch(), in.readInts(), out);
            saveSide(in.readBatch(), in.readInts(), out);
            var waiting = List.of(in.readBatch(), in.readBatch());
            waiting.forEach(out::writeBatch);
            while (!in.isAtEnd()) {
                out.writeLong(in.readLong());
            }
        }

        @Override
        public void restore(StateReader in) {
            throw new AssertionError("only the first join is of version 1");
        }

        @Override
        public long footprint() {
            return join.footprint();
        }

        private static void saveSide(Batch rows, int[] matches, StateWriter out) {
            Map<Object, List<Integer>> byKey =
                    IntStream.range(0, rows.size()).boxed().collect(Collectors.groupingBy(rows.column(1)::value));
            out.writeInt(byKey.size());
            out.writeColumns(List.of(Column.of(Type.BIGINT, List.copyOf(byKey.keySet()))));
            for (List<Integer> ofKey : byKey.values()) {
                out.writeInt(ofKey.size());
                out.writeColumns(
                        rows.take(ofKey.stream().mapToInt(row -> row).toArray()).columns());
                for (int row : ofKey) {
                    out.writeLong(1);
                    out.writeLong(matches[row]);
                }
            }
        }
    }
}

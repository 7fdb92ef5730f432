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
import weir.api.operator.Operator;
import weir.api.syntax.Script;
import weir.kit.SimulatedSavepoint;
import weir.kit.Workbench;
import weir.kit.WrappedKind;
import weir.scripts.StockWorkbench;
import weir.scripts.random.EarlierSumPlugins;

/** A savepoint of version 1.0 opens only under the very plan that it was saved with. The stored fingerprints are what that version gave for three shards. */
class StoredPlansTest {
    private static final Path PLANS = Path.of("src/test/stored/plans").toAbsolutePath();
    private static final Workbench BENCH = StockWorkbench.STOCK.with(EarlierSumPlugins.values());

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
                            : new WrappedKind(kind, (step, context) -> {
                                Operator join = kind.create(
                                        versions.isEmpty()
                                                ? step.withParameters(
                                                        step.parameters().with(Join.INTERVAL, null))
                                                : step,
                                        context);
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
}

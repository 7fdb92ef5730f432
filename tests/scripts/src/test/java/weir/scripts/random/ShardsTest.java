package weir.scripts.random;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.scripts.StockWorkbench;

class ShardsTest {
    private static final List<String> KEYS = List.of("k", "v", "k, v > 4", "v / -2.0, k", "NULLIF(k, 'k1')");
    private static final List<String> WINDOWS = List.of("TUMBLE 20", "RANGE 60 SLIDE 5", "RANGE 3 SLIDE 7");

    @TempDir
    Path folder;

    @Test
    void shardsChangeNeitherTheResultsNorTheirOrder() {
        StockWorkbench.write(
                folder.resolve("keys.csv"),
                IntStream.range(0, 12).mapToObj(key -> "k" + key).collect(joining("\n", "k\n", "\n")));
        SeededTrials.run(30, (seed, report) -> {
            var random = new Random(seed * 7919);
            var rows = new StringBuilder("ts,k,v\n");
            long time = -random.nextInt(300);
            for (int row = 0; row < 250; row++) {
                time += random.nextInt(30) == 0 ? random.nextInt(100) : random.nextInt(3);
                rows.append(time - random.nextInt(5))
                        .append(",k")
                        .append(random.nextInt(10))
                        .append(',')
                        .append(random.nextInt(9))
                        .append('\n');
            }
            StockWorkbench.write(folder.resolve("s.csv"), rows.toString());
            String keys = KEYS.get(random.nextInt(KEYS.size()));
            String text = """
                    CREATE TABLE keys (k STRING) WITH (path = 'keys.csv');
                    CREATE STREAM s (ts BIGINT, k STRING, v BIGINT) ORDER BY ts SLACK 3 WITH (path = 's.csv');
                    CREATE HIERARCHY ON s (k) FROM keys;
                    SELECT window_end, %s, COUNT(*), AVG(v / 7.0), VARIANCE(v / 7.0), FIRST(v), COUNT(DISTINCT v) FROM s [%s] GROUP BY %s %s""".formatted(
                    keys, WINDOWS.get(random.nextInt(WINDOWS.size())), keys, keys.equals("k") ? "INCLUDE EMPTY" : "");
            report.append(text);
            Script script = StockWorkbench.script(text, folder);
            Map<String, String> sharded = Map.of("shards", Integer.toString(2 + random.nextInt(4)));
            assertThat(new Kit(StockWorkbench.STOCK)
                            .shaken(script, sharded, 7, seed)
                            .rows())
                    .isNotEmpty()
                    .isEqualTo(StockWorkbench.STOCK.run(script, Map.of()).rows());
        });
    }

    @Test
    void soItIsWhenTheShardsWorkWhileRowsStillCome() {
        StockWorkbench.write(
                folder.resolve("s.csv"),
                IntStream.range(0, 80_000)
                        .mapToObj(row -> row / 10 + "," + row * 31 % 997)
                        .collect(joining("\n", "ts,k\n", "\n")));
        Script script = StockWorkbench.script(
                "CREATE STREAM s (ts BIGINT, k BIGINT) ORDER BY ts WITH (path = 's.csv'); SELECT k, SUM(ts), LAST(ts) FROM s [TUMBLE 7000] GROUP BY k",
                folder);
        assertThat(StockWorkbench.STOCK.run(script, Map.of("shards", "3")).rows())
                .hasSize(2 * 997)
                .isEqualTo(StockWorkbench.STOCK.run(script, Map.of()).rows());
    }
}

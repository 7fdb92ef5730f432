package weir.scripts.recovery;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Batch;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.problem.RunException;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.kit.RestartingScriptRunner;
import weir.kit.Workbench;
import weir.kit.WrappedOperatorKind;
import weir.scripts.StockWorkbench;
import weir.support.rows.CompositeState;

/** State on disk gives what state in the heap does, and leaves no file behind. */
class SpilledStateTest {
    private static final int ROWS = 13_000;
    private static final int DEVICES = 50;
    private static final String STREAM =
            "CREATE STREAM s (ts BIGINT, k BIGINT, x DOUBLE, name STRING) ORDER BY ts SLACK 5 WITH (path = 's.csv');\n";

    @TempDir
    static Path inputs;

    @TempDir
    Path spool;

    /** Keys come back at random, slightly out of order, and with NULLs, both zeros and sums that round. */
    @BeforeAll
    static void generate() {
        var random = new SplittableRandom(1);
        var rows = new StringBuilder("ts,k,x,name\n");
        for (int row = 0; row < ROWS; row++) {
            int key = random.nextInt(ROWS / 3);
            rows.append(row * 2 / 5 + random.nextInt(5))
                    .append(random.nextInt(50) == 0 ? "," : "," + key)
                    .append(',')
                    .append(random.nextInt(40) == 0 ? (random.nextBoolean() ? -0.0 : 0.0) : random.nextInt(4000) / 7.0)
                    .append(key % 2 == 0 ? ",é" : ",k")
                    .append(key % 3000)
                    .append('\n');
        }
        StockWorkbench.write(inputs.resolve("s.csv"), rows.toString());
    }

    /** Each device reports on a beat, and one report in a hundred comes long after. */
    @BeforeAll
    static void generateFleet() {
        var random = new SplittableRandom(2);
        var byArrival = new TreeMap<Integer, String>();
        for (int row = 0; row < ROWS; row++) {
            int beat = row / DEVICES;
            byArrival.merge(
                    row + (random.nextInt(100) == 0 ? random.nextInt(ROWS / 2) : 0),
                    (10 * beat + random.nextInt(2)) + "," + row % DEVICES + "," + beat + ","
                            + random.nextInt(4000) / 7.0 + "\n",
                    String::concat);
        }
        StockWorkbench.write(inputs.resolve("reports.csv"), "ts,k,seq,x\n" + String.join("", byArrival.values()));
        StockWorkbench.write(
                inputs.resolve("fleet.csv"),
                IntStream.range(0, DEVICES).mapToObj(device -> device + "\n").collect(joining("", "k\n", "")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, COUNT(*), SUM(x), VARIANCE(x), MEDIAN(x), LAST(name), COUNT(DISTINCT x), APPROX_COUNT_DISTINCT(x) FROM s WHERE k > 0 GROUP BY k",
                "SELECT window_end, x, name, AVG(k / 7.0), VARIANCE(k / 7.0) FROM s [TUMBLE 3000] GROUP BY x, name",
                "SELECT window_end, k, SUM(x), VARIANCE(x) FROM s [RANGE 4200 SLIDE 600] GROUP BY k",
                "SELECT k, window_start, window_end, COUNT(*), SUM(x), FIRST(name) FROM s [PARTITION BY k SESSION 1500] WHERE k > 0 GROUP BY k",
                "SELECT name, SUM(x) FROM s [PARTITION BY name ROWS 3 SLIDE 2] GROUP BY name",
                "SELECT * FROM s [TUMBLE 3000] AS a FULL JOIN s [TUMBLE 3000] AS b ON a.k = b.k AND a.x < b.x",
                "SELECT a.ts, b.ts FROM (SELECT * FROM s WHERE ts = 7) [TUMBLE 9000] AS a JOIN s [TUMBLE 9000] AS b ON a.k % 2 = b.k % 2",
                "SELECT a.ts, b.ts, a.name, b.x FROM s AS a FULL JOIN s AS b ON a.name = b.name AND b.ts > a.ts AND b.ts < a.ts + 900"
            })
    void aTinyBudgetChangesNeitherTheRowsNorTheirOrderEvenAcrossRestarts(String select, @TempDir Path data)
            throws Exception {
        requireSameUnderATinyBudget(STREAM, select, "500", data);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "every = '10', tolerance = '2' | k, SUM(x), COMPLETENESS() FROM s [TUMBLE 20] GROUP BY k",
                "sequence = 'seq' | k, SUM(x) AS total, COMPLETENESS() FROM s [TUMBLE 20] GROUP BY k ORDER BY total LIMIT 6"
            })
    void earlyResultsUnderALongSlackFitATinyBudget(String evidence, String select, @TempDir Path data)
            throws Exception {
        String fleet = """
                CREATE TABLE fleet (k BIGINT) WITH (path = 'fleet.csv');
                CREATE STREAM s (ts BIGINT, k BIGINT, seq BIGINT, x DOUBLE) ORDER BY ts SLACK 1500 WITH (path = 'reports.csv');
                CREATE HIERARCHY ON s (k) FROM fleet;
                CREATE COMPLETENESS ON s WITH (%s);
                """.formatted(evidence);
        requireSameUnderATinyBudget(fleet, "SELECT window_end, " + select + " EMIT CHANGES", "100", data);
    }

    private void requireSameUnderATinyBudget(String declarations, String select, String batchSize, Path data)
            throws Exception {
        Script script = StockWorkbench.script(declarations + select, inputs);
        Outcome inHeap = StockWorkbench.STOCK.run(script, Map.of());
        var tiny = Map.of("max_state", "256 KB", "batch_size", batchSize, "spool_folder", spool.toString());
        var spills = new AtomicLong();
        Workbench counting = StockWorkbench.STOCK.wrapping(kind -> new WrappedOperatorKind(kind, (step, context) -> {
            Operator operator = kind.create(step, context);
            return operator instanceof Operator.Stateless ? operator : new SpillCounter(operator, spills);
        }));

        Outcome spilled = counting.run(script, tiny);

        assertThat(spills).hasPositiveValue();
        assertThat(inHeap.rows()).hasSizeGreaterThan(2000);
        assertThat(spilled.rows()).isEqualTo(inHeap.rows());
        assertThat(spilled.times()).isEqualTo(inHeap.times());
        assertThat(spool).isEmptyDirectory();

        // The last query gives each row at once, so the sessions end while the state of the first is open.
        Script paced = StockWorkbench.script(
                declarations + "CREATE SINK results WITH (path = '" + data.resolve("results.csv") + "');"
                        + "INSERT INTO results " + select + "; SELECT ts FROM s",
                inputs);
        var restarted =
                new RestartingScriptRunner(StockWorkbench.STOCK, paced, tiny, data.resolve("data"), () -> ROWS * 2 / 5);

        assertThat(restarted.restarts()).isGreaterThan(1);
        assertThat(Files.readString(data.resolve("results.csv"))).isEqualTo(inHeap.csv());
        assertThat(data.resolve("data/checkpoints/state")).isEmptyDirectory();
    }

    @Test
    void aSpoolFolderThatCannotBeWrittenIsAClearError() {
        Script script = StockWorkbench.script(STREAM + "SELECT k, COUNT(*) FROM s GROUP BY k", inputs);
        String absent = spool.resolve("absent").toString();

        assertThatThrownBy(() -> StockWorkbench.STOCK.run(script, Map.of("max_state", "10 KB", "spool_folder", absent)))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("state cannot be kept in " + absent);
    }

    private record SpillCounter(Operator operator, AtomicLong spills) implements Operator, CompositeState {
        @Override
        public void accept(int input, Batch rows, Output out) {
            operator.accept(input, rows, out);
        }

        @Override
        public long advance(long watermark, Output out) {
            return operator.advance(watermark, out);
        }

        @Override
        public long deadline() {
            return operator.deadline();
        }

        @Override
        public void spill() {
            long before = operator.footprint();
            operator.spill();
            spills.addAndGet(operator.footprint() < before ? 1 : 0);
        }

        @Override
        public List<Operator> parts() {
            return List.of(operator);
        }
    }
}

package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** Row windows that hold more rows than the reference interpreter's inputs have, against plain loops. */
class LargeRowWindowTest {
    private static final int ROWS = 15_000;

    @TempDir
    Path folder;

    private final SplittableRandom random = new SplittableRandom(3);
    private final List<KeyedValue> rows = new ArrayList<>();

    private record KeyedValue(long ts, long k, Long v) {}

    @ParameterizedTest
    @CsvSource({"v, 1, 0, 1", "v, 1, 0, 30", "v * 1.0, -1, 0, 30", "v * 1.0, 0, 9, 1", "v + 0, 0, 0, 260"})
    void aRangeOnAValueEvictsEachRowWhenItIsFirstTooFar(String value, int drift, int walk, int noise) {
        long level = -3000;
        for (int row = 0; row < ROWS / 3; row++) {
            level += drift + random.nextInt(-walk, walk + 1);
            rows.add(new KeyedValue(
                    row, random.nextInt(2), random.nextInt(30) == 0 ? null : level + random.nextInt(noise)));
        }
        var expected = new ArrayList<List<Long>>();
        var held = new HashMap<Long, List<KeyedValue>>();
        for (KeyedValue row : rows.stream().filter(row -> row.v != null).toList()) {
            List<KeyedValue> partition = held.computeIfAbsent(row.k, key -> new ArrayList<>());
            partition.removeIf(old -> Math.abs(old.v - row.v) > 200 && expected.add(List.of(old.ts, row.ts)));
            partition.add(row);
        }

        var outcome = run("SELECT DSTREAM ts FROM s [PARTITION BY k RANGE 200 ON " + value + "]");

        var evicted = new ArrayList<List<Object>>();
        for (int row = 0; row < outcome.rows().size(); row++) {
            evicted.add(List.of(outcome.rows().get(row).get(0), outcome.times().get(row)));
        }
        assertThat(expected).hasSizeGreaterThan(ROWS / 10);
        assertThat(evicted).isEqualTo(expected);
    }

    @Test
    void rowsKeepTheirValuesWhenABurstHasLeft() {
        for (long row = 0; row < ROWS; row++) {
            long time = row < ROWS - 1000 ? row : ROWS + (row - ROWS + 1000) * 100;
            rows.add(new KeyedValue(time, random.nextInt(50), row));
        }
        long last = rows.get(ROWS - 1).ts;

        assertThat(run("SELECT DSTREAM k, v FROM s [PARTITION BY k + 1 RANGE 20000]")
                        .rows())
                .isEqualTo(rows.stream()
                        .filter(row -> row.ts + 20_000 <= last)
                        .map(row -> List.of(row.k, row.v))
                        .toList());
    }

    @Test
    void manyShortSessionsGiveTheirGroupsInOrder() {
        var sessions = new ArrayList<List<KeyedValue>>();
        var open = new HashMap<Long, List<KeyedValue>>();
        for (int time = 0; time < ROWS; time++) {
            var row = new KeyedValue(time, random.nextInt(40), random.nextLong(3));
            rows.add(row);
            List<KeyedValue> session = open.get(row.k);
            if (session == null || endOf(session) <= time) {
                session = new ArrayList<>();
                sessions.add(session);
                open.put(row.k, session);
            }
            session.add(row);
        }
        sessions.sort(Comparator.comparingLong(LargeRowWindowTest::endOf));
        var expected = new ArrayList<List<Long>>();
        for (List<KeyedValue> session : sessions) {
            var sums = new TreeMap<Long, Long>();
            session.forEach(row -> sums.merge(row.v, row.ts, Long::sum));
            sums.forEach((v, sum) -> expected.add(List.of(session.get(0).k, v, sum)));
        }

        assertThat(run("SELECT k, v, SUM(ts) FROM s [PARTITION BY k SESSION 30] GROUP BY k, v")
                        .rows())
                .isEqualTo(expected);
    }

    @Test
    void theBoundsOfASessionOnLogicalTimeAreNumbers() {
        rows.add(new KeyedValue(7, 1, 2L));

        assertThat(run("SELECT window_start, window_end FROM s [SESSION 30]").csv())
                .isEqualTo("window_start,window_end\n7,37\n");
    }

    private static long endOf(List<KeyedValue> session) {
        return session.get(session.size() - 1).ts + 30;
    }

    private Outcome run(String select) {
        var text = new StringBuilder("ts,k,v\n");
        rows.forEach(row -> text.append(row.ts + "," + row.k + "," + (row.v == null ? "" : row.v) + "\n"));
        StockWorkbench.write(folder.resolve("s.csv"), text.toString());
        String stream = "CREATE STREAM s (ts BIGINT, k BIGINT, v BIGINT) ORDER BY ts WITH (path = 's.csv');";
        return StockWorkbench.STOCK.run(StockWorkbench.script(stream + select, folder), Map.of("batch_size", "3000"));
    }
}

package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** Inputs that are long enough for groups to be forgotten, trees to be rebuilt and instants to be large, against working out each instant anew. */
class MovingAggregateTest {
    private record Reading(long time, long device, long site, long value) {}

    @TempDir
    Path folder;

    @Test
    void eachInstantGivesTheGroupsThatDifferFromTheOneBefore() {
        SeededTrials.run(12, (seed, report) -> {
            var random = new Random(seed);
            boolean byRows = seed % 2 == 0;
            int size = 1 + random.nextInt(byRows ? 4 : 30);
            List<Reading> readings = readings(random, seed % 3 == 0 ? 40 : 4, !byRows && seed % 4 == 1);
            StockWorkbench.write(
                    folder.resolve("s.csv"),
                    readings.stream()
                            .map(row -> row.time + "," + row.device + "," + row.site + "," + row.value + "\n")
                            .collect(Collectors.joining("", "ts,device,site,v\n", "")));
            String text = """
                    CREATE STREAM s (ts BIGINT, device BIGINT, site BIGINT, v BIGINT) ORDER BY ts WITH (path = 's.csv');
                    SELECT site, COUNT(*), SUM(v * 1e0), SUM(v) FILTER (WHERE v > 8), MAX(v), COUNT(DISTINCT v), MEDIAN(v), SUM(DISTINCT v),
                           VARIANCE(v / 7.0) * 0 AS rounded
                    FROM s [%s %d] GROUP BY site""".formatted(byRows ? "PARTITION BY device ROWS" : "RANGE", size);
            report.append(text);
            Outcome found =
                    new Kit(StockWorkbench.STOCK).shaken(StockWorkbench.script(text, folder), Map.of(), 200, seed);
            assertThat(found.rows()).isEqualTo(expected(readings, byRows, size));
        });
    }

    @Test
    void theLastDigitsDependNeitherOnBatchesNorOnRestores() {
        var random = new Random(5);
        StockWorkbench.write(
                folder.resolve("s.csv"),
                readings(random, 4, false).stream()
                        .limit(400)
                        .map(row -> row.time + "," + row.device + "," + random.nextGaussian() + "\n")
                        .collect(Collectors.joining("", "ts,device,v\n", "")));
        for (String window : List.of("RANGE 20", "PARTITION BY device ROWS 2")) {
            Script script = StockWorkbench.script(
                    "CREATE STREAM s (ts BIGINT, device BIGINT, v DOUBLE) ORDER BY ts WITH (path = 's.csv');"
                            + "SELECT AVG(v), VARIANCE(v), CORR(v, device) FROM s [" + window + "]",
                    folder);
            assertThat(new Kit(StockWorkbench.STOCK).check(script, Map.of()).rows())
                    .hasSizeGreaterThan(50);
        }
    }

    @Test
    void aZeroThatChangesItsSignIsRetractedAsItWasGiven() {
        StockWorkbench.write(folder.resolve("s.csv"), "ts,z\n1,0.0\n2,-0.0\n3,1\n");
        Script script = StockWorkbench.script("""
                CREATE STREAM s (ts BIGINT, z DOUBLE) ORDER BY ts WITH (path = 's.csv');
                SELECT RSTREAM SIGN(ATAN2(LAST(z), -1)) FROM s [RANGE 3]""", folder);

        assertThat(new Kit(StockWorkbench.STOCK).check(script, Map.of()).rows())
                .containsExactly(List.of(1.0), List.of(1.0), List.of(1.0));
    }

    private static List<Reading> readings(Random random, int rowsAnInstant, boolean sitesEnd) {
        var readings = new ArrayList<Reading>();
        long time = 0;
        for (int row = 0; row < (sitesEnd ? 4000 : 1200); row++) {
            time += random.nextInt(rowsAnInstant) == 0 ? 1 + random.nextInt(2) : 0;
            long site = sitesEnd ? row / 2 + random.nextInt(6) : random.nextInt(9);
            readings.add(new Reading(time, random.nextInt(30), site, random.nextInt(12)));
        }
        return readings;
    }

    private static List<List<Object>> expected(List<Reading> readings, boolean byRows, int size) {
        var results = new ArrayList<List<Object>>();
        var standing = new ArrayList<Reading>();
        Map<Long, List<Object>> before = Map.of();
        int next = 0;
        for (long time = 0; next < readings.size(); time++) {
            for (; next < readings.size() && readings.get(next).time == time; next++) {
                Reading entered = readings.get(next);
                standing.add(entered);
                List<Reading> own = standing.stream()
                        .filter(row -> row.device == entered.device)
                        .toList();
                if (byRows && own.size() > size) {
                    standing.remove(own.get(0));
                }
            }
            long now = time;
            standing.removeIf(row -> !byRows && row.time <= now - size);
            var groups = new HashMap<Long, List<Object>>();
            for (var group : standing.stream()
                    .collect(Collectors.groupingBy(Reading::site, TreeMap::new, Collectors.toList()))
                    .entrySet()) {
                List<Object> row = measures(group.getKey(), group.getValue());
                groups.put(group.getKey(), row);
                if (!row.equals(before.get(group.getKey()))) {
                    results.add(row);
                }
            }
            before = groups;
        }
        return results;
    }

    private static List<Object> measures(long site, List<Reading> rows) {
        long[] values = rows.stream().mapToLong(Reading::value).sorted().toArray();
        var distinct = new TreeSet<>(Arrays.stream(values).boxed().toList());
        return Arrays.asList(
                site,
                (long) values.length,
                (double) Arrays.stream(values).sum(),
                distinct.last() > 8
                        ? (Object)
                                Arrays.stream(values).filter(value -> value > 8).sum()
                        : null,
                distinct.last(),
                (long) distinct.size(),
                (values[(values.length - 1) / 2] + values[values.length / 2]) / 2.0,
                distinct.stream().mapToLong(Long::longValue).sum(),
                values.length > 1 ? (Object) 0.0 : null);
    }
}

package weir.scripts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.kit.Outcome;

/** A generated month of a fleet that loses, delays, spoils and repeats rows. No step may hold more at its end than at its start. */
class MonthLongMemoryTest {
    private static final int METERS = 12;
    private static final int PERIOD = 15;
    private static final int DAY = 24 * 60;
    private static final int DAYS = 30;
    private static final List<String> QUERIES = List.of(
            "SELECT street, SUM(kwh), COMPLETENESS(), MISSING_ROWS() FROM readings [RANGE 120 SLIDE 60] GROUP BY street INCLUDE EMPTY",
            "SELECT meter, SUM(kwh), COMPLETENESS() FROM readings [TUMBLE 60] GROUP BY meter EMIT WHEN COMPLETE",
            "SELECT * FROM GAPS(readings, longer_than => 45)");

    @TempDir
    static Path folder;

    @BeforeAll
    static void generate() {
        var random = new SplittableRandom(4);
        var readings = new TreeMap<Double, String>();
        var uploads = new StringBuilder("ts,meter,since,until,row_count\n");
        for (int time = 0; time < DAYS * DAY; time += PERIOD) {
            for (int meter = 0; meter < METERS; meter++) {
                // The last meter falls silent for good on the first day.
                int fate = meter == METERS - 1 && time > DAY / 2 ? 0 : random.nextInt(40);
                String line = "%d,%d,%s,%d\n"
                        .formatted(time, fate == 1 ? METERS : meter, fate == 2 ? "?" : "1", time / PERIOD);
                for (int copies = fate == 0 ? 0 : fate == 3 ? 2 : 1; copies > 0; copies--) {
                    readings.put(time + random.nextDouble(fate == 4 ? 200 : 30), line);
                }
                if (fate > 0 && random.nextInt(40) > 0) {
                    uploads.append("%d,%d,%d,%d,%s\n"
                            .formatted(time + PERIOD, meter, time, time + PERIOD, meter % 2 == 0 ? "1" : ""));
                }
            }
        }
        StockWorkbench.write(folder.resolve("readings.csv"), "ts,meter,kwh,seq\n" + String.join("", readings.values()));
        StockWorkbench.write(folder.resolve("uploads.csv"), uploads.toString());
        StockWorkbench.write(
                folder.resolve("meters.csv"),
                IntStream.range(0, METERS)
                        .mapToObj(meter -> meter % 3 + "," + meter + "\n")
                        .collect(joining("", "street,meter\n", "")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"WITH (every = '15')", "WITH (sequence = 'seq')", "FROM uploads WITH (max_statement = '60')"})
    void memoryStaysFlat(String evidence) {
        String declarations = """
                CREATE TABLE meters (street BIGINT, meter BIGINT) WITH (path = 'meters.csv');
                CREATE STREAM readings (ts BIGINT, meter BIGINT, kwh BIGINT, seq BIGINT) ORDER BY ts SLACK 40 WITH (path = 'readings.csv');
                CREATE STREAM uploads (ts BIGINT, meter BIGINT, since BIGINT, until BIGINT, row_count BIGINT) ORDER BY ts SLACK 0 WITH (path = 'uploads.csv');
                CREATE HIERARCHY ON readings (street, meter) FROM meters;
                CREATE COMPLETENESS ON readings %s;
                """.formatted(evidence);
        for (String query : QUERIES) {
            assertFlat(query, session -> session.prepare(StockWorkbench.script(declarations + query, folder)));
        }
        assertFlat("the watch", session -> {
            session.prepare(StockWorkbench.script(declarations, folder));
            return session.watch(Map.of("q", "SELECT * FROM readings [TUMBLE 60] WHERE street = 1"));
        });
    }

    private static void assertFlat(String title, Function<Session, Job> work) {
        var weights = new TreeMap<String, long[]>();
        Outcome outcome = StockWorkbench.STOCK
                .wrapping(kind -> OperatorSizeMeter.under(
                        kind,
                        (watermark, weight) -> {
                            long[] byDay =
                                    weights.computeIfAbsent(kind.describe().name(), unused -> new long[DAYS]);
                            byDay[(int) (watermark / DAY)] = Math.max(byDay[(int) (watermark / DAY)], weight);
                        },
                        DAY / 8))
                .run(work, Map.of("batch_size", "16"));
        assertThat(outcome.rows()).as(title).isNotEmpty();
        assertThat(weights.keySet()).containsAnyOf("label", "gaps", "watch");
        weights.forEach((step, byDay) -> assertThat(
                        (double) LongStream.of(byDay).skip(DAYS - 7).max().orElseThrow())
                .as("the last week of the %s step of %s, by day %s", step, title, Arrays.toString(byDay))
                .isLessThanOrEqualTo(1.25 * LongStream.of(byDay).limit(10).max().orElseThrow()));
    }
}

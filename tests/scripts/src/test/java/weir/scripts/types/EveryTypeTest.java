package weir.scripts.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.scripts.StockWorkbench.STOCK;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.io.Inlet;
import weir.api.io.ValueText;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.kit.RestartingScriptRunner;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;
import weir.scripts.random.SeededTrials;
import weir.scripts.recovery.SessionInDataFolder;

/** A query gives for values of any type what it gives for BIGINTs that are in the same order. */
class EveryTypeTest {
    private static final int ROWS = 90;
    private static final int ROWS_BEYOND_THE_HEAP = 5000;
    private static final String STREAM =
            "CREATE STREAM s (ts BIGINT, k BIGINT, v %s) ORDER BY ts %s WITH (path = '%s');\n";
    /** The columns that are called v or w hold the values. */
    private static final List<String> QUERIES = List.of(
            "SELECT ts, v FROM s ORDER BY v DESC, ts, k",
            "SELECT window_start, v, COUNT(*) FROM s [TUMBLE 20] GROUP BY v",
            "SELECT v, k, COUNT(*) FROM s [RANGE 20 SLIDE 5] GROUP BY v, k",
            "SELECT DISTINCT v FROM s",
            "SELECT v, SUM(k) FROM s [PARTITION BY v ROWS 2] GROUP BY v",
            "SELECT a.v, b.v AS w FROM s [RANGE 3] AS a JOIN s [RANGE 3] AS b ON a.k = b.k",
            "SELECT a.v, b.v AS w FROM s AS a LEFT JOIN s AS b ON a.k = b.k AND b.ts BETWEEN a.ts + 1 AND a.ts + 4",
            "SELECT ts, v, RANK() OVER (PARTITION BY k ORDER BY v) FROM s [TUMBLE 30]",
            "SELECT v, LAG(k) OVER (PARTITION BY v ORDER BY ts) FROM s",
            "SELECT v FROM s WHERE k < 2 EXCEPT SELECT v FROM s WHERE k = 3",
            "SELECT v, COUNT(*) FROM s [TUMBLE 20] GROUP BY v EMIT CHANGES",
            "SELECT v FROM s [RANGE 9] ORDER BY v LIMIT 2",
            "SELECT a.v, b.k FROM s [TUMBLE 9] AS a JOIN s [TUMBLE 9] AS b ON a.v = b.v",
            "SELECT COUNT(DISTINCT v), MIN(v) AS v, MAX(v) AS w FROM s [RANGE 9]");

    @TempDir
    Path folder;

    @Test
    void keysOrdersAndStateHoldInEveryWayOfRunning() {
        SeededTrials.run(QUERIES.size(), (seed, report) -> {
            var sample = new Sample(seed);
            String query = QUERIES.get((int) ((seed + seed / QUERIES.size()) % QUERIES.size()));
            String slack = seed % 3 == 0 ? "" : "SLACK 5";
            Script typed = script(STREAM.formatted(sample.type, slack, sample.write("typed.jsonl")) + query);
            report.append(typed.text());
            Outcome ranked =
                    STOCK.run(script(STREAM.formatted("BIGINT", slack, sample.writeRanks()) + query), Map.of());
            List<List<Object>> expected = sample.withValues(ranked);

            assertThat(expected).isNotEmpty();
            assertThat(new Kit(STOCK)
                            .shaken(typed, Map.of(), 1 + (int) (seed % 70), seed)
                            .rows())
                    .containsExactlyElementsOf(expected);
            if (!query.contains("EMIT")) {
                assertThat(STOCK.runDivided(typed, Map.of(), 3, seed).rows())
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
            if (seed % 5 == 0) {
                Path data = Files.createTempDirectory(folder, "data");
                assertThat(new RestartingScriptRunner(
                                        STOCK, typed, Map.of("batch_size", "7"), data, () -> 1 + expected.size() / 2)
                                .rows())
                        .containsExactlyElementsOf(expected);
            }
        });
    }

    @Test
    void stateOnDiskHoldsThemToo() {
        List<String> queries = List.of(
                "SELECT v, k, COUNT(*), MAX(v) AS w FROM s GROUP BY v, k",
                "SELECT a.v, b.v AS w FROM s [TUMBLE 9000] AS a JOIN s [TUMBLE 9000] AS b ON a.v = b.v AND a.ts = b.ts",
                "SELECT v, SUM(k) FROM s [PARTITION BY v ROWS 3 SLIDE 2] GROUP BY v",
                "SELECT a.v, b.v AS w FROM s AS a JOIN s AS b ON a.v = b.v AND a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + 4000",
                "SELECT v, COUNT(*) FROM s [PARTITION BY v SESSION 4000] GROUP BY v");
        SeededTrials.run(1, (seed, report) -> {
            var sample = new Sample(seed + 5, ROWS_BEYOND_THE_HEAP);
            String query = queries.get((int) (seed % queries.size()));
            Script typed = script(STREAM.formatted(sample.type, "SLACK 5", sample.write("typed.jsonl")) + query);
            report.append(typed.text());
            Outcome ranked =
                    STOCK.run(script(STREAM.formatted("BIGINT", "SLACK 5", sample.writeRanks()) + query), Map.of());

            assertThat(STOCK.run(typed, Map.of("max_state", "200 KB", "batch_size", "64"))
                            .rows())
                    .isEqualTo(sample.withValues(ranked));
            assertThatThrownBy(() -> STOCK.run(
                            typed,
                            Map.of(
                                    "max_state",
                                    "200 KB",
                                    "batch_size",
                                    "64",
                                    "spool_folder",
                                    folder.resolve("absent").toString())))
                    .as("it needs the disk")
                    .hasMessageContaining("absent");
        });
    }

    @Test
    void whatAFormatWritesItReadsBack() {
        SeededTrials.run(7, (seed, report) -> {
            var sample = new Sample(seed);
            String file = "out" + seed + List.of(".csv", ".jsonl", ".json").get((int) (seed % 3));
            report.append(sample.type).append(' ').append(file);
            STOCK.run(
                    script(STREAM.formatted(sample.type, "SLACK 5", sample.write("typed.jsonl"))
                            + "CREATE SINK o WITH (path = '" + file + "'); INSERT INTO o SELECT * FROM s"),
                    Map.of());

            Outcome read = STOCK.run(
                    script("CREATE TABLE t (ts BIGINT, k BIGINT, v %s) WITH (path = '%s'); SELECT * FROM t"
                            .formatted(sample.type, file)),
                    Map.of());
            assertThat(read.rows()).containsExactlyInAnyOrderElementsOf(sample.rows());
            assertThat(Type.valueOf(sample.type.name())).isSameAs(sample.type);
        });
    }

    @Test
    void pushedValuesAndLateOnesOutlastACrashInAHistoryAndAView() {
        SeededTrials.run(1, (seed, report) -> {
            List<Sample> samples = IntStream.range(0, 7)
                    .mapToObj(kind -> new Sample(7 * seed + kind))
                    .toList();
            var columns = new StringBuilder();
            IntStream.range(0, 7).forEach(kind -> columns.append(", v" + kind + " " + samples.get(kind).type));
            report.append(columns);
            try (var weir = new SessionInDataFolder(STOCK, folder.resolve("data" + seed)).open()) {
                weir.session.prepare(script("""
                                CREATE STREAM s (ts BIGINT%s) ORDER BY ts SLACK 0 LATE 1000 WITH (transport = 'push', keep = '100000');
                                CREATE MATERIALIZED VIEW grouped AS SELECT window_start, v0, v1, v2, v3, v4, v5, v6 FROM s [TUMBLE 1]
                                  GROUP BY v0, v1, v2, v3, v4, v5, v6;
                                """.formatted(columns))).start();
                Inlet inlet = weir.session.inlet("s");
                var expected = new ArrayList<List<Object>>();
                for (int row = 0; row < 30; row++) {
                    var values = new ArrayList<Object>(List.of(row % 10 == 9 ? 2L * row - 9 : 2L * row));
                    for (Sample sample : samples) {
                        values.add(sample.rows().get(row).get(2));
                    }
                    inlet.pushRow(values.toArray());
                    expected.add(values);
                }
                inlet.advance(100);
                Tail.await("the view was whole", () -> select(weir, "grouped").size() == expected.size());
                weir.checkpoint();
                weir.crash();
                weir.open()
                        .session
                        .restored()
                        .forEach(restored -> restored.job().start());

                assertThat(select(weir, "grouped")).containsExactlyInAnyOrderElementsOf(expected);
                assertThat(select(weir, "HISTORY(s)")).containsExactlyInAnyOrderElementsOf(expected);
            }
        });
    }

    private List<List<Object>> select(SessionInDataFolder weir, String relation) {
        var rows = new ArrayList<List<Object>>();
        try (Job job = weir.session.lookOn(script("SELECT * FROM " + relation), warning -> {})) {
            job.queries()
                    .get(0)
                    .subscribe(batch -> IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row))));
            job.start();
            job.await();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
        return rows;
    }

    private Script script(String text) {
        return StockWorkbench.script(text, folder);
    }

    /** Rows of a time, a small number, and a value that is given by its rank. */
    private final class Sample {
        final Type type;
        private final List<Object> values;
        private final List<List<Object>> ranked = new ArrayList<>();

        Sample(long seed) {
            this(seed, ROWS);
        }

        Sample(long seed, int rows) {
            var random = new Random(seed);
            var generator = new RandomTypedValues(random);
            type = generator.type(seed);
            values = generator.ascending(type, rows / 4);
            for (long row = 0; row < rows; row++) {
                ranked.add(Arrays.asList(
                        row + random.nextInt(4),
                        random.nextLong(4),
                        random.nextInt(9) == 0 ? null : (Long) random.nextLong(values.size())));
            }
        }

        List<List<Object>> rows() {
            return ranked.stream()
                    .map(row -> Arrays.asList(row.get(0), row.get(1), valueOf(row.get(2))))
                    .toList();
        }

        String write(String file) throws IOException {
            return write(file, type, rows());
        }

        String writeRanks() throws IOException {
            return write("ranks.jsonl", Type.BIGINT, ranked);
        }

        List<List<Object>> withValues(Outcome outcome) {
            List<String> names = outcome.schema().names();
            return outcome.rows().stream()
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(at -> names.get(at).matches("[vw]") ? valueOf(row.get(at)) : row.get(at))
                            .toList())
                    .toList();
        }

        private Object valueOf(Object rank) {
            return rank == null ? null : values.get(((Long) rank).intValue());
        }

        private String write(String file, Type written, List<List<Object>> rows) throws IOException {
            var texts = new ValueText(ZoneOffset.UTC);
            Files.write(
                    folder.resolve(file),
                    rows.stream()
                            .map(row -> "{\"ts\":%s,\"k\":%s,\"v\":%s}"
                                    .formatted(
                                            row.get(0),
                                            row.get(1),
                                            texts.json(Column.repeat(written, row.get(2), 1), 0)))
                            .toList());
            return file;
        }
    }
}

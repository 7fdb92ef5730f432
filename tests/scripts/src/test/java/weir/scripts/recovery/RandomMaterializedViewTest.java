package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.scripts.StockWorkbench;
import weir.scripts.random.SeededTrials;

/** A live view, across edits, restarts and crashes, against a finite run on the same rows and against the net of its select's changes. */
class RandomMaterializedViewTest {
    private static final String DEFINITIONS = """
            CREATE TABLE meters (meter STRING) WITH (path = 'meters.csv');
            CREATE STREAM readings (ts BIGINT, meter STRING, kwh BIGINT%s) ORDER BY ts SLACK %s
              WITH (path = 'readings.csv'%s);
            CREATE HIERARCHY ON readings (meter) FROM meters;
            CREATE COMPLETENESS ON readings WITH (every = '5');
            CREATE VIEW known AS SELECT * FROM readings WHERE meter <> 'clock';
            """;

    private static final String HARMLESS_EDIT =
            "CREATE OR REPLACE VIEW known AS SELECT * FROM readings WHERE meter <> 'clock' AND ts >= 0;";

    /** Each has a time t, a text m and a number n. */
    private static final List<String> SELECTS = List.of(
            "SELECT window_start AS t, meter AS m, SUM(kwh) AS n, COMPLETENESS() FROM known [TUMBLE 10] GROUP BY meter",
            "SELECT window_start, window_end AS t, meter AS m, COUNT(*) AS n FROM known [RANGE 20 SLIDE 5] GROUP BY meter",
            "SELECT kwh AS n, meter AS m, window_end AS t, COUNT(*) FROM known [TUMBLE 10] GROUP BY meter, kwh",
            "SELECT window_start AS t, 'a' AS m, MAX(kwh) AS n FROM known [TUMBLE 10] GROUP BY meter",
            "SELECT window_start AS t, meter AS m, SUM(kwh) AS n FROM known [TUMBLE 10] GROUP BY meter ORDER BY n, m LIMIT 2",
            "SELECT meter AS m, ts AS t, kwh AS n FROM known",
            "SELECT meter AS m, MAX(ts) AS t, SUM(kwh) AS n FROM known GROUP BY meter",
            "SELECT MIN(meter) AS m, MAX(ts) AS t, COUNT(*) AS n FROM known",
            "SELECT meter AS m, ts AS t, kwh AS n FROM known [PARTITION BY meter ROWS 2]",
            "SELECT meter AS m, window_start AS t, COUNT(*) AS n FROM known [PARTITION BY meter SESSION 6] GROUP BY meter");

    private static final List<String> METERS = List.of("a", "ab", "b");

    @TempDir
    Path root;

    @Test
    void aViewHoldsTheNetOfItsSelectAndEveryLookUpAgreesWithAScan() {
        SeededTrials.run(SELECTS.size(), (seed, report) -> {
            var random = new SplittableRandom(seed);
            String select = SELECTS.get((int) (seed % SELECTS.size()));
            Path folder = Files.createDirectories(root.resolve("trial" + seed).resolve("data"));
            List<String> lines = readings(random);
            String key = random.nextBoolean() ? ", PRIMARY KEY (meter, ts)" : "";
            String slack = random.nextBoolean() ? "4 LATE 25" : "4";
            String view = "CREATE OR REPLACE MATERIALIZED VIEW v AS " + select + ";";
            report.append(key + " SLACK " + slack + ": " + select + "\n" + lines);
            Files.writeString(folder.resolve("meters.csv"), "meter\n" + String.join("\n", METERS) + "\n");
            Files.writeString(folder.resolve("readings.csv"), "ts,meter,kwh\n");

            try (var weir = new SessionInDataFolder(StockWorkbench.STOCK, folder).open()) {
                weir.start(DEFINITIONS.formatted(key, slack, ", follow = true, keep = '1000'") + view);
                feed(weir, lines, random.nextBoolean() ? HARMLESS_EDIT + view : "", random);
                String finite = DEFINITIONS.formatted(key, slack, "");
                List<String> expected = rowsOf(finite + view + "SELECT * FROM v", weir.folder);

                assertThat(expected).isNotEmpty();
                assertThat(netOf(rowsOf(finite + select + " EMIT CHANGES", weir.folder)))
                        .containsExactlyInAnyOrderElementsOf(expected);
                weir.awaitRows("SELECT * FROM v", expected);
                for (int lookUp = 0; lookUp < 8; lookUp++) {
                    String wanted = "SELECT * FROM v WHERE " + condition(random) + " AND " + condition(random);
                    assertThat(weir.select(wanted))
                            .as(wanted)
                            .containsExactlyInAnyOrderElementsOf(weir.select("SET optimiser = 'off';" + wanted));
                }
            }
        });
    }

    /** Some come within the slack, some after it, and some never. The last closes every window. */
    private static List<String> readings(SplittableRandom random) {
        var byArrival = new TreeMap<Double, String>();
        for (int time = 0; time < 60; time += 5) {
            for (String meter : METERS) {
                for (int copy = random.nextInt(8) == 0 ? random.nextInt(3) : 1; copy > 0; copy--) {
                    byArrival.put(
                            time + random.nextDouble() * (random.nextInt(5) == 0 ? 40 : 8),
                            time + "," + meter + "," + (random.nextInt(9) == 0 ? "" : random.nextInt(4)) + "\n");
                }
            }
        }
        return Stream.concat(byArrival.values().stream(), Stream.of("200,clock,0\n"))
                .toList();
    }

    private static void feed(SessionInDataFolder weir, List<String> lines, String edit, SplittableRandom random)
            throws IOException, InterruptedException {
        int cut = 1 + random.nextInt(lines.size() - 1);
        append(weir, lines.subList(0, cut));
        weir.awaitRead(cut);
        weir.start(edit);
        if (random.nextBoolean()) {
            weir.crash();
        } else {
            weir.close();
        }
        weir.open().resume();
        append(weir, lines.subList(cut, lines.size()));
        weir.awaitRead(lines.size());
    }

    private static void append(SessionInDataFolder weir, List<String> lines) throws IOException {
        Files.writeString(weir.folder.resolve("readings.csv"), String.join("", lines), StandardOpenOption.APPEND);
    }

    private static String condition(SplittableRandom random) {
        String comparison = List.of("=", "<", "<=", ">", ">=").get(random.nextInt(5));
        String meter = "'" + METERS.get(random.nextInt(METERS.size())) + "'";
        int time = 5 * random.nextInt(13);
        return List.of(
                        "m = " + meter,
                        "m IN ('b', NULL, " + meter + ")",
                        "m " + comparison + " " + meter,
                        "t " + comparison + " " + time,
                        time + " " + comparison + " t",
                        "t IN (10, " + time + ")",
                        "n = " + random.nextInt(4))
                .get(random.nextInt(7));
    }

    private static List<String> rowsOf(String script, Path folder) {
        return StockWorkbench.run(script, folder).rows().stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .toList();
    }

    private static List<String> netOf(List<String> changes) {
        var standing = new ArrayList<String>();
        for (String change : changes) {
            String row = change.substring(change.indexOf(' ') + 1);
            assertThat(change.startsWith("insert") ? standing.add(row) : standing.remove(row))
                    .as(change)
                    .isTrue();
        }
        return standing;
    }
}

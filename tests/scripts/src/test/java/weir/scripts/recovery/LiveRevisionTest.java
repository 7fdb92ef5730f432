package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Job;
import weir.engine.runtime.revision.ReplayThresholds;
import weir.engine.runtime.revision.RevisionKind;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;
import weir.scripts.random.SeededTrials;

/** Late rows and corrections on a live stream, whose changes go to a file. */
class LiveRevisionTest {
    private static final String DEFINITIONS = """
            CREATE TABLE meters (meter STRING) WITH (path = 'meters.csv');
            CREATE STREAM readings (ts BIGINT, meter STRING, kwh BIGINT%s) ORDER BY ts SLACK %s WITH (%s);
            CREATE HIERARCHY ON readings (meter) FROM meters;
            CREATE COMPLETENESS ON readings WITH (every = '5');
            CREATE VIEW known AS SELECT * FROM readings WHERE meter <> 'clock';
            CREATE AGGREGATE halves(x DOUBLE) STATE (y DOUBLE) INITIALIZE (x) ITERATE (y / 2 + x) TERMINATE (y);
            """;
    private static final String INTO = "CREATE SINK out WITH (path = 'out.csv'); CREATE QUERY q AS INSERT INTO out ";
    private static final List<String> SELECTS = List.of(
            "SELECT window_start, meter, SUM(kwh), COMPLETENESS() FROM known [TUMBLE 10] GROUP BY meter",
            "SELECT window_start, window_end, meter, SUM(kwh), COVERAGE() FROM known [PARTITION BY meter SESSION 7] GROUP BY meter",
            "SELECT ts, meter, kwh - LAG(kwh) OVER (PARTITION BY meter) FROM known",
            "SELECT meter, SUM(kwh), COUNT(*) FROM known GROUP BY meter",
            "SELECT ISTREAM meter, SUM(kwh), COMPLETENESS() FROM known [RANGE 12] GROUP BY meter",
            "SELECT window_start, meter, halves(x), COMPLETENESS() FROM known [TUMBLE 10], UNNEST(ARRAY[kwh, ts]) AS x GROUP BY meter");

    @TempDir
    Path root;

    private ReplayableTransport tape;

    @Test
    void theNetIsThatOfAFiniteRunAcrossCrashes() {
        SeededTrials.run(SELECTS.size(), (seed, report) -> {
            var random = new Random(seed * 7919);
            String select = SELECTS.get((int) (seed % SELECTS.size()));
            String key = seed % 2 == 0 ? ", PRIMARY KEY (meter, ts)" : "";
            String deleted = key.isEmpty() ? "" : ", deleted = 'kwh IS NULL'";
            List<String> lines = readings(random);
            report.append(key + " " + select + "\n" + lines);
            try (SessionInDataFolder weir = open("trial" + seed)) {
                weir.start(DEFINITIONS.formatted(key, "3 LATE 30", "transport = 'tape'" + deleted) + INTO + select
                        + " EMIT CHANGES");
                for (int from = 0, to; from < lines.size(); from = to) {
                    to = Math.min(lines.size(), from + 1 + random.nextInt(lines.size()));
                    append(String.join("", lines.subList(from, to)));
                    weir.awaitRead(to);
                    weir.crash();
                    weir.open().resume();
                }
                Files.writeString(weir.folder.resolve("readings.csv"), "ts,meter,kwh\n" + String.join("", lines));
                String finite = StockWorkbench.run(
                                DEFINITIONS.formatted(key, "30", "path = 'readings.csv'" + deleted) + select,
                                weir.folder)
                        .csv();
                awaitNet(weir, finite.lines().skip(1).toList());
            }
        });
    }

    @Test
    void aReplayJoinsEachRowWithTheTableThatItsTimeHad() throws Exception {
        try (SessionInDataFolder weir = open("table")) {
            Files.writeString(weir.folder.resolve("prices.csv"), "price\n1\n");
            weir.start(DEFINITIONS.formatted(", PRIMARY KEY (meter, ts)", "0 LATE 100", "transport = 'tape'")
                    + "CREATE TABLE prices (price BIGINT) WITH (path = 'prices.csv', refresh = '20 ms');"
                    + INTO + "SELECT ts, kwh * price FROM known, prices EMIT CHANGES");
            append("1,a,1\n2,a,1\n");
            awaitNet(weir, List.of("1,1", "2,1"));
            replace(weir, "prices.csv", "price\n10\n");
            append("3,a,1\n1,a,2\n4,a,1\n");
            awaitNet(weir, List.of("1,2", "2,1", "3,10", "4,10"));
        }
    }

    @Test
    void aReplayLeavesADeviceInTheWindowsThatAHeartbeatClosedBeforeItLeftTheRoster() throws Exception {
        try (SessionInDataFolder weir = open("roster")) {
            weir.start(DEFINITIONS
                            .formatted(
                                    ", PRIMARY KEY (meter, ts)",
                                    "0 LATE 100",
                                    "transport = 'tape', heartbeat = 'kwh = 0'")
                            .replace("'meters.csv'", "'meters.csv', refresh = '20 ms'")
                    + INTO + "SELECT window_start, SUM(kwh), COMPLETENESS() FROM readings [TUMBLE 10] EMIT CHANGES");
            append("0,a,1\n0,b,1\n5,a,1\n10,a,1\n10,b,1\n15,a,1\n23,a,0\n");
            awaitNet(weir, List.of("0,3,PARTIAL", "10,3,PARTIAL"));
            replace(weir, "meters.csv", "meter\na\n");
            append("5,b,1\n");
            awaitNet(weir, List.of("0,4,COMPLETE", "10,3,PARTIAL"));
        }
    }

    @Test
    void aRowWithNoAnswerIsCountedOnceHoweverOftenItIsReplayed() throws Exception {
        try (SessionInDataFolder weir = open("failing")) {
            weir.start(DEFINITIONS.formatted(", PRIMARY KEY (meter, ts)", "0 LATE 100", "transport = 'tape'") + INTO
                    + "SELECT ts, kwh * 4611686018427387904 FROM known EMIT CHANGES");
            append("1,a,1\n2,a,7\n3,a,0\n");
            awaitNet(weir, List.of("1,4611686018427387904", "3,0"));
            append("1,a,0\n");
            awaitNet(weir, List.of("1,0", "3,0"));
            assertThat(weir.session.query("q").dropped().losses())
                    .singleElement()
                    .extracting(Job.Tally::count)
                    .isEqualTo(1L);
        }
    }

    private SessionInDataFolder open(String name) throws IOException {
        Path folder = Files.createDirectories(root.resolve(name).resolve("data"));
        Files.writeString(folder.resolve("meters.csv"), "meter\na\nb\n");
        tape = new ReplayableTransport();
        return new SessionInDataFolder(
                        StockWorkbench.STOCK.with(tape, new RevisionKind(new ReplayThresholds(1, 4, 10, 0))), folder)
                .open();
    }

    /** Some come within the slack, some within LATE, some after it, and some twice or never. The last closes every window. */
    private static List<String> readings(Random random) {
        var byArrival = new TreeMap<Double, String>();
        for (int time = 0; time < 150; time += 5) {
            for (String meter : List.of("a", "b")) {
                for (int copy = random.nextInt(5) == 0 ? random.nextInt(3) : 1; copy > 0; copy--) {
                    byArrival.put(
                            time + random.nextDouble() * (random.nextInt(4) == 0 ? 45 : 6),
                            time + "," + meter + "," + (random.nextInt(12) == 0 ? "" : random.nextInt(9)) + "\n");
                }
            }
        }
        return Stream.concat(byArrival.values().stream(), Stream.of("400,clock,0\n"))
                .toList();
    }

    private static void replace(SessionInDataFolder weir, String table, String text)
            throws IOException, InterruptedException {
        Files.move(
                Files.writeString(weir.folder.resolve("draft"), text),
                weir.folder.resolve(table),
                StandardCopyOption.ATOMIC_MOVE);
        Tail.await(
                "the table had new rows",
                () -> weir.warnings.stream().anyMatch(warning -> warning.contains("has new rows")));
    }

    private void append(String lines) {
        lines.lines()
                .map(line -> line.split(",", -1))
                .forEach(cells -> tape.lines.add("{\"ts\": %s, \"meter\": \"%s\", \"kwh\": %s}"
                        .formatted(cells[0], cells[1], cells[2].isEmpty() ? "null" : cells[2])));
    }

    private static void awaitNet(SessionInDataFolder weir, List<String> expected) throws InterruptedException {
        try {
            Tail.await(
                    "the net was as expected",
                    () -> netOf(weir.read("out.csv"))
                            .equals(expected.stream().sorted().toList()));
        } catch (AssertionError timedOut) {
            assertThat(netOf(weir.read("out.csv")))
                    .as("after %s", weir.warnings)
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    /** A retraction of a row that does not stand stays in it. */
    static List<String> netOf(String changes) {
        var standing = new ArrayList<String>();
        changes.lines().skip(1).forEach(change -> {
            String row = change.substring(change.indexOf(',') + 1);
            if (change.startsWith("insert") || !standing.remove(row)) {
                standing.add(change.startsWith("insert") ? row : change);
            }
        });
        return standing.stream().sorted().toList();
    }
}

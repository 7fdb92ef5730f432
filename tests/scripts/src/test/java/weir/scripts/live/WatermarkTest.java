package weir.scripts.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.operator.Loss;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;
import weir.scripts.random.SeededTrials;

/** Partitions, heartbeats, idleness and interruptions. */
class WatermarkTest {
    private static final String LOGICAL =
            "CREATE STREAM s (ts BIGINT, k STRING, v BIGINT) ORDER BY ts SLACK %d WITH (transport = 'wire', header = false %s);";

    @TempDir
    Path folder;

    private LiveSessionFixture over(FakeTransport transport) {
        return new LiveSessionFixture(StockWorkbench.STOCK.with(transport), folder, Map.of());
    }

    @Test
    void aPartitionThatLagsMakesNoRowLateAndItsEvidenceCounts() throws Exception {
        StockWorkbench.write(folder.resolve("fleet.csv"), "k\na\nb\n");
        var transport = new FakeTransport(2);
        try (var live = over(transport)) {
            List<Tail> tails = live.startAll(LOGICAL.formatted(0, "") + """
                    CREATE TABLE fleet (k STRING) WITH (path = 'fleet.csv');
                    CREATE HIERARCHY ON s (k) FROM fleet;
                    CREATE COMPLETENESS ON s WITH (every = '5');
                    SELECT * FROM s;
                    SELECT window_start, SUM(v), COMPLETENESS() FROM s [TUMBLE 10];
                    SELECT l.ts FROM s [TUMBLE 10] AS l JOIN s [TUMBLE 10] AS r ON l.ts = r.ts AND l.k < r.k;
                    """);
            transport.send(0, "0,a,1\n5,a,1\n10,a,1\n15,a,1\n20,a,1");
            assertThat(tails.get(0).next(5)).startsWith("0 a 1");
            transport.send(1, "0,b,2\n5,b,2\n10,b,2\n20,b,2");

            assertThat(tails.get(1).next(2)).containsExactly("0 6 COMPLETE", "10 4 PARTIAL");
            assertThat(tails.get(2).next(3)).containsExactly("0", "5", "10");
            assertThat(live.session.intakes())
                    .allMatch(intake -> intake.losses().isEmpty());
        }
    }

    @Test
    void labelsDoNotDependOnHowPartitionsInterleave() {
        StockWorkbench.write(folder.resolve("fleet.csv"), "k\np0\np1\np2\n");
        SeededTrials.run(25, (seed, report) -> {
            var random = new SplittableRandom(seed);
            var partitions = new ArrayList<List<String>>();
            for (int partition = 0; partition < 3; partition++) {
                var lines = new ArrayList<String>();
                for (int number = 0, time = 0; time < 60; number++, time += random.nextInt(1, 7)) {
                    if (random.nextInt(12) > 0) {
                        lines.add(
                                random.nextInt(Math.min(2, lines.size()) + 1), time + ",p" + partition + "," + number);
                    }
                }
                Collections.reverse(lines);
                lines.add("1000,p" + partition + ",9999");
                partitions.add(lines);
            }
            report.append(partitions);
            assertThat(labels(partitions, random)).isEqualTo(labels(partitions, random));
        });
    }

    private List<String> labels(List<List<String>> partitions, SplittableRandom random) throws InterruptedException {
        var transport = new FakeTransport(partitions.size());
        try (var live = over(transport)) {
            Tail tail = live.start(LOGICAL.formatted(4, "") + """
                    CREATE TABLE fleet (k STRING) WITH (path = 'fleet.csv');
                    CREATE HIERARCHY ON s (k) FROM fleet;
                    CREATE COMPLETENESS ON s WITH (sequence = 'v');
                    SELECT window_start, k, COUNT(*), COVERAGE() FROM s [TUMBLE 10] WHERE ts >= 20 AND ts < 60 GROUP BY k INCLUDE EMPTY;
                    """);
            List<ArrayDeque<String>> left =
                    partitions.stream().map(ArrayDeque::new).toList();
            while (left.stream().anyMatch(lines -> !lines.isEmpty())) {
                int partition = random.nextInt(left.size());
                for (int run = random.nextInt(8);
                        run >= 0 && !left.get(partition).isEmpty();
                        run--) {
                    transport.send(partition, left.get(partition).remove());
                }
            }
            return tail.next(12);
        }
    }

    @Test
    void aHeartbeatMovesTheWatermarkAndIsNoRow() throws Exception {
        var transport = new FakeTransport(0);
        try (var live = over(transport)) {
            Tail tail = live.start(LOGICAL.formatted(2, ", heartbeat = 'k IS NULL'")
                    + "SELECT window_start, COUNT(*) FROM s [TUMBLE 10]");
            transport.send(0, "1,a,1\n4,,\n12,,\n9,a,1\n13,a,1\n22,,");

            assertThat(tail.next(2)).containsExactly("0 1", "10 1");
            assertThat(live.session.intakes().get(0).latest())
                    .extracting(Loss::reason, Loss::raw)
                    .containsExactly(tuple(Loss.Reason.LATE, "9,a,1"));
        }
    }

    @Test
    void anInterruptionOrAnUnreadableMessageVoidsStatementsWithNoCount() throws Exception {
        StockWorkbench.write(folder.resolve("said.csv"), "since,until\n0,\n");
        var transport = new FakeTransport(0);
        try (var live = over(transport)) {
            Tail tail = live.start(LOGICAL.formatted(0, "") + """
                    CREATE TABLE said (since BIGINT, until BIGINT) WITH (path = 'said.csv');
                    CREATE COMPLETENESS ON s FROM said;
                    SELECT window_start, COVERAGE() FROM s [TUMBLE 10] GROUP BY k;
                    """);
            transport.send(0, "2,a,1");
            transport.mailbox().interrupted(0, "the line was down");
            transport.send(0, "13,a,1\n25,a,1");
            transport.send(0, "%PDF-1.7");
            live.awaitWarning("is a PDF document");
            transport.send(0, "27,a,1\n31,a,1\n40,a,1");

            assertThat(tail.next(4)).containsExactly("0 0.2", "10 0.6", "20 0.7", "30 1.0");
        }
    }

    @Test
    void anIdlePartitionFollowsTheClockOnlyOnceItHasCaughtUp() throws Exception {
        var now = new AtomicLong(100_000);
        var looks = new AtomicLong();
        InstantSource time = () -> {
            looks.incrementAndGet();
            return Instant.ofEpochMilli(now.get());
        };
        var transport = new FakeTransport(2);
        try (var live = new LiveSessionFixture(
                StockWorkbench.STOCK.with(transport).at(time.withZone(ZoneOffset.UTC)), folder, Map.of())) {
            Tail tail = live.start("""
                    CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_s', v BIGINT) ORDER BY ts SLACK 1s
                      WITH (transport = 'wire', header = false, idle = '1 minute');
                    SELECT SUM(v) FROM s [TUMBLE 10 SECONDS];
                    """);
            transport.mailbox().behind(1, true);
            transport.send(0, "91,1");
            Tail.await("the row was read", () -> live.session.intakes().get(0).read() == 1);
            for (int minute = 0; minute < 3; minute++) {
                now.addAndGet(60_000);
                long seen = looks.get();
                Tail.await("the clock was read", () -> looks.get() > seen + 2);
            }
            transport.send(1, "92,2");
            transport.mailbox().behind(1, false);

            Tail.await(
                    "the window closed",
                    () -> now.addAndGet(1000) > 0 && tail.query().figures().rows() > 0);
            assertThat(tail.next()).isEqualTo("3");
        }
    }

    @Test
    void aSinkWithAKeyGetsSignsAndOneWithoutGetsTheOpColumn() throws Exception {
        Map<String, List<String>> expected = Map.of(
                ", key = 'K'", List.of("+[a, 1]", "+[b, 1]", "+[a, 2]", "-[a, 2]"),
                "",
                        List.of(
                                "+[insert, a, 1]",
                                "+[insert, b, 1]",
                                "+[retract, a, 1]",
                                "+[insert, a, 2]",
                                "+[retract, a, 2]"));
        for (String key : expected.keySet()) {
            var transport = new FakeTransport(0);
            try (var live = over(transport)) {
                live.start(
                        LiveSessionFixture.PUSHED.replace("SLACK 0", "SLACK 9")
                                + "CREATE SINK out WITH (transport = 'wire'"
                                + key
                                + ");"
                                + "INSERT INTO out SELECT k, COUNT(*) AS n FROM s [TUMBLE 10] GROUP BY k HAVING COUNT(*) < 3 EMIT CHANGES");
                live.push(10, "z", 0);
                for (String device : List.of("a", "b", "a", "a")) {
                    // Of the revisions that are written together, a sink with a key gets the last.
                    int before = transport.written.size();
                    live.push(1, device, 0);
                    Tail.await("the revision was committed", () -> transport.written.size() > before);
                }
                Tail.await(
                        "all was committed",
                        () -> transport.written.size() >= expected.get(key).size());
                assertThat(transport.written).isEqualTo(expected.get(key));
            }
        }
    }
}

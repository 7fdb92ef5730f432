package weir.kafka.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import weir.kafka.tests.EmbeddedKafka;
import weir.kafka.tests.TopicClient;

/** SIGKILL for real processes. {@code -Dkills=200 -Dseed=7} makes a long run of it. */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class ServerKillIT {
    private static final int KILLS = Integer.getInteger("kills", 4);
    private static final long SEED = Long.getLong("seed", 1);
    private static final List<String> FILE_SINKS = List.of("judged", "streets", "pairs", "lost");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    static boolean killsAreAskedFor() {
        return System.getProperty("kills") != null || System.getenv("CI") != null;
    }

    @Test
    @EnabledIf(value = "killsAreAskedFor", disabledReason = "it takes over a minute; give -Dkills=4")
    void aServerThatIsKilledAgainAndAgainGivesTheResultsOfOneThatIsNot() throws Exception {
        try (var broker = new EmbeddedKafka();
                var readings = new TopicClient(broker.servers(), "readings");
                var totals = new TopicClient(broker.servers(), "killed");
                var calmTotals = new TopicClient(broker.servers(), "calm");
                var fleet = new FaultyMeterGenerator(SEED, folder.resolve("readings.jsonl"), readings);
                var senders = new NonReplayingSenders();
                KillableWeirProcess killed = server("killed", broker, senders);
                KillableWeirProcess calm = server("calm", broker, senders)) {
            totals.create(1);
            calmTotals.create(1);
            Files.delete(calm.data.resolve("deploy/unreplayed.cql"));
            var killer = new ServerKiller(
                    SEED, killed, totals, broker.folder().resolve("killed-0/" + "0".repeat(20) + ".log"));
            List<ServerKiller.Moment> moments = List.of(ServerKiller.Moment.values());
            for (int kill = 0; kill < KILLS; kill++) {
                killer.strike(moments.get(kill % moments.size()));
            }
            insist(killer, ServerKiller.Moment.IN_A_CHECKPOINT, "mid-checkpoint");
            insist(killer, ServerKiller.Moment.IN_A_TRANSACTION, "mid-commit");
            killer.revive();
            long end = fleet.time() + 10 * FaultyMeterGenerator.ROUND;
            assertNoFalseLabel(killed, senders.time() + 10 * FaultyMeterGenerator.ROUND);
            long acknowledged = senders.acknowledged();
            assertThat(before(acknowledged, killed, () -> killed.rows("posted")))
                    .isNotEmpty()
                    .isEqualTo(LongStream.range(0, acknowledged)
                            .mapToObj(Long::toString)
                            .sorted()
                            .toList());

            calm.start();
            for (String sink : FILE_SINKS) {
                assertSame(
                        sink, before(end, killed, () -> killed.rows(sink)), before(end, calm, () -> calm.rows(sink)));
            }
            List<String> expected = before(end, calm, calmTotals::committed);
            assertSame("totals", before(end, killed, totals::committed), expected);
            assertThat(String.join("\n", expected)).contains("COMPLETE", "PARTIAL");
            System.out.println(KILLS + " kills with seed " + SEED + ": " + killer.seen);
        }
    }

    @Test
    void aLongFileJobThatIsKilledGoesOnWhereItWas() throws Exception {
        int rows = 1_500_000;
        Files.write(
                folder.resolve("year.csv"),
                IntStream.range(-1, rows)
                        .mapToObj(row -> row < 0 ? "ts,n" : row + "," + row % 7)
                        .toList());
        Path script = Files.writeString(folder.resolve("year.cql"), """
                CREATE STREAM s (ts BIGINT, n BIGINT) ORDER BY ts SLACK 0 WITH (path = 'year.csv');
                CREATE SINK sums WITH (path = 'job/sums.csv');
                INSERT INTO sums SELECT window_start, SUM(n) AS n FROM s [TUMBLE 70];
                """);
        try (var job = new KillableWeirProcess(
                folder.resolve("job"),
                Map.of(),
                "run",
                script.toString(),
                "--set",
                "checkpoint_interval=100 ms",
                "--set",
                "batch_size=4")) {
            job.start();
            job.await("it had results", () -> !job.rows("sums").isEmpty(), Duration.ofMillis(5));
            job.kill();
            assertThat(job.rows("sums")).hasSizeLessThan(rows / 70);
            job.start();
            assertThat(job.awaitExit()).as(job::log).isZero();
            assertThat(job.log()).contains("going on from the last checkpoint");
            assertSame(
                    "sums",
                    job.rows("sums"),
                    IntStream.iterate(0, start -> start < rows, start -> start + 70)
                            .mapToObj(start -> start + ","
                                    + IntStream.range(start, Math.min(rows, start + 70))
                                            .map(row -> row % 7)
                                            .sum())
                            .toList());
        }
    }

    /** A kill that is aimed at a short moment may come too late. */
    private static void insist(ServerKiller killer, ServerKiller.Moment moment, String mark) throws Exception {
        for (int more = 0; more < 20 && !killer.seen.containsKey(mark); more++) {
            killer.strike(moment);
        }
        assertThat(killer.seen).containsKey(mark);
    }

    private static void assertNoFalseLabel(KillableWeirProcess weir, long end) throws Exception {
        List<String> counted = before(end, weir, () -> weir.rows("counted"));
        assertThat(counted)
                .filteredOn(row -> row.endsWith(",COMPLETE"))
                .isNotEmpty()
                .allMatch(row -> row.endsWith("," + NonReplayingSenders.TICKS_PER_ROUND + ",COMPLETE"));
        assertThat(counted)
                .as("the downtime cut into a window")
                .anyMatch(row -> !row.contains("," + NonReplayingSenders.TICKS_PER_ROUND + ","));
    }

    private static void assertSame(String sink, List<String> actual, List<String> expected) {
        assertThat(expected).as(sink).isNotEmpty();
        int differing = Arrays.mismatch(actual.toArray(), expected.toArray());
        if (differing >= 0) {
            assertThat(actual.stream().skip(differing).limit(5))
                    .as("%s from row %d", sink, differing)
                    .isEqualTo(expected.stream().skip(differing).limit(5).toList());
        }
    }

    /** Waits until a result is well past a time, and gives its rows before that. They are sorted, since partitions interleave by chance. */
    private static List<String> before(long end, KillableWeirProcess weir, Callable<List<String>> result)
            throws Exception {
        weir.await(
                "a result passed " + end,
                () -> result.call().stream().anyMatch(row -> timeOf(row) > end + FaultyMeterGenerator.ROUND));
        return result.call().stream().filter(row -> timeOf(row) < end).sorted().toList();
    }

    private static long timeOf(String row) {
        return Long.parseLong(row.split(",", 2)[0]);
    }

    private KillableWeirProcess server(String name, EmbeddedKafka broker, NonReplayingSenders senders)
            throws IOException {
        Path deploy = Files.createDirectories(folder.resolve(name).resolve("deploy"));
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/crash"))) {
            for (Path file : files.toList()) {
                Files.copy(file, deploy.resolve(file.getFileName()));
            }
        }
        return new KillableWeirProcess(
                folder.resolve(name),
                Map.of(
                        "READINGS",
                        folder.resolve("readings.jsonl").toString(),
                        "SERVERS",
                        broker.servers(),
                        "TOTALS",
                        name,
                        "TCP",
                        Integer.toString(senders.tcpPort),
                        "HTTP",
                        Integer.toString(senders.httpPort)),
                "serve",
                "--web",
                "0");
    }
}

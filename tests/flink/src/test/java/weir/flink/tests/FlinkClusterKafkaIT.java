package weir.flink.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import weir.kafka.tests.EmbeddedKafka;
import weir.kafka.tests.TopicClient;

/** Kafka to Kafka and to a file on a real cluster, held against one process that reads the same rows from a file. */
@Timeout(600)
class FlinkClusterKafkaIT {
    private static final String STREAM =
            "CREATE STREAM readings (ts TIMESTAMP, meter STRING, kwh BIGINT) ORDER BY ts SLACK 20 SECONDS WITH (%s);\n";
    private static final Pattern UNTIL = Pattern.compile("\\d{13}");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void neitherAKilledTaskManagerNorAnotherParallelismChangesAResult() throws Exception {
        try (var cluster = new LocalFlinkClusterProcesses(folder.resolve("cluster"))) {
            List<Process> taskManagers = new ArrayList<>(List.of(cluster.addTaskManager(), cluster.addTaskManager()));
            try (var broker = new EmbeddedKafka();
                    var readings = new TopicClient(broker.servers(), "readings");
                    var onFlink = new TopicClient(broker.servers(), "divided");
                    var alone = new TopicClient(broker.servers(), "alone")) {
                onFlink.create(1);
                alone.create(1);
                long end;
                try (var meters = new GeneratedMeters(folder.resolve("readings.jsonl"), readings)) {
                    cluster.awaitFreeSlots(4);
                    try (WeirOnFlinkCommand first = submit(cluster, broker, 3)) {
                        catchUp(first, onFlink, meters);
                        // A task that starts again has only what travelled with the job.
                        Files.delete(folder.resolve("meters.csv"));
                        Files.delete(folder.resolve("meters.ttl"));
                        for (int kill = 0; kill < Integer.getInteger("kills", 1); kill++) {
                            taskManagers.remove(0).destroyForcibly().waitFor();
                            taskManagers.add(cluster.addTaskManager());
                            catchUp(first, onFlink, meters);
                        }
                        assertThat(cluster.ask("/jobs/" + jobOf(first) + "/checkpoints"))
                                .doesNotContain("\"restored\":0")
                                .contains("\"restored\":");
                        first.await(
                                "it told of the restart",
                                () -> first.errors().contains("Flink restarts the job after"));
                        first.interrupt();
                        assertThat(first.errors()).contains("stopped with the savepoint");
                    }
                    cluster.awaitFreeSlots(4);
                    try (WeirOnFlinkCommand second = submit(cluster, broker, 2)) {
                        end = catchUp(second, onFlink, meters);
                        assertThat(second.errors())
                                .containsPattern("going on from .*savepoint")
                                .contains("parallelism of 2");
                    }
                }
                Path script = write("path = 'readings.jsonl'");
                new WeirOnFlinkCommand(
                                folder,
                                "run",
                                script,
                                "--bundle",
                                WeirOnFlinkCommand.PLUG_IN,
                                "--set",
                                "SERVERS=" + broker.servers(),
                                "--set",
                                "RUN=alone")
                        .lines();

                List<String> totals = before(end, alone.committed());
                assertThat(String.join("\n", totals)).contains("COMPLETE", "PARTIAL", "UNKNOWN", "night", "early");
                assertThat(before(end, onFlink.committed())).isEqualTo(totals);
                assertThat(before(end, visits("divided"))).isNotEmpty().isEqualTo(before(end, visits("alone")));
            }
        }
    }

    private WeirOnFlinkCommand submit(LocalFlinkClusterProcesses cluster, EmbeddedKafka broker, int parallelism)
            throws IOException {
        Path script = write("transport = 'kafka', servers = '${SERVERS}', topic = 'readings'");
        return new WeirOnFlinkCommand(
                folder,
                "run",
                script,
                "--engine",
                "flink",
                "--cluster",
                cluster.address(),
                "--parallelism",
                parallelism,
                "--shards",
                6,
                "--data",
                "data",
                "--bundle",
                WeirOnFlinkCommand.PLUG_IN,
                "--set",
                "SERVERS=" + broker.servers(),
                "--set",
                "RUN=divided",
                "--set",
                "checkpoint_interval=500 ms");
    }

    private Path write(String source) throws IOException {
        Path resources = Path.of("src/test/resources");
        Files.writeString(folder.resolve("meters.csv"), GeneratedMeters.roster());
        Files.writeString(folder.resolve("meters.ttl"), Files.readString(resources.resolve("meters.ttl")));
        return Files.writeString(
                folder.resolve("meters.cql"),
                STREAM.formatted(source) + Files.readString(resources.resolve("declarations.cql")));
    }

    /** Waits until both sinks are well past the rows that have been sent so far, and gives the time of those. */
    private long catchUp(WeirOnFlinkCommand job, TopicClient totals, GeneratedMeters meters) throws Exception {
        long time = meters.time();
        long later = time + 15 * GeneratedMeters.MINUTE;
        job.await("the file went on", () -> visits("divided").stream().anyMatch(row -> timeOf(row) > later));
        job.await(
                "every street went on",
                () -> totals.committed().stream()
                                .filter(row -> timeOf(row) == later - later % GeneratedMeters.MINUTE)
                                .count()
                        >= 7);
        return time;
    }

    private List<String> visits(String run) throws IOException {
        Path file = folder.resolve(run + ".csv");
        String text = Files.exists(file) ? Files.readString(file) : "";
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().skip(1).toList();
    }

    private static String jobOf(WeirOnFlinkCommand command) {
        return Pattern.compile("job (\\p{XDigit}{32})")
                .matcher(command.errors())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static List<String> before(long end, List<String> rows) {
        return rows.stream().filter(row -> timeOf(row) < end).sorted().toList();
    }

    private static long timeOf(String row) {
        return Long.parseLong(
                UNTIL.matcher(row).results().findFirst().orElseThrow().group());
    }
}

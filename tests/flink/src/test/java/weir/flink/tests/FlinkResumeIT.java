package weir.flink.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Stops and kills of the command, on an embedded Flink. */
@Timeout(600)
class FlinkResumeIT {
    private static final String STREAM = """
            SET checkpoint_interval = '200 ms';
            CREATE STREAM s (ts TIMESTAMP, vehicle STRING, boardings BIGINT) ORDER BY ts SLACK 0 SECONDS
              WITH (transport = 'generator', devices = 100, every = '10 seconds', length = '3 days');
            """;
    private static final String SUMS =
            "SELECT window_end, vehicle, SUM(boardings) AS total FROM s [TUMBLE 5 MINUTES] GROUP BY vehicle;";
    private static final String TO_FILE = "CREATE SINK file WITH (path = 'sums.csv'); INSERT INTO file " + SUMS;

    @TempDir
    Path folder;

    @Test
    void printedRowsOutlastAKill() throws Exception {
        var printed = new HashSet<String>();
        for (int kill = 0; kill < 2; kill++) {
            try (var run = onFlink(STREAM + SUMS, "--data", "data")) {
                run.await("it printed", () -> run.printed().size() > 2000 && !states().isEmpty());
                run.close();
                printed.addAll(run.printed());
            }
        }
        var last = onFlink(STREAM + SUMS, "--data", "data");
        printed.addAll(last.lines());

        assertThat(last.errors()).contains("going on from");
        assertThat(printed).isEqualTo(new HashSet<>(alone()));
    }

    @Test
    void afterACleanStopNoRowComesAgainAndTheStateGoesToNoOtherQueries() throws Exception {
        try (var server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            var received = new ConcurrentLinkedQueue<String>();
            Thread receiver = receive(server, received);
            String script = STREAM
                    + SUMS
                    + "CREATE SINK wire WITH (transport = 'tcp', host = 'localhost', port = %d, format = 'csv'); INSERT INTO wire %s"
                            .formatted(server.getLocalPort(), SUMS);
            var first = onFlink(script, "--data", "data");
            first.await("the sink had rows", () -> received.size() > 1000);
            first.interrupt();
            assertThat(first.errors()).contains("stopped with the savepoint");
            Path savepoint = savepoint();

            assertEnds(onFlink(STREAM + SUMS, "--data", "data"), 2, "has the state of other queries");
            assertEnds(onFlink(STREAM + SUMS, "--savepoint", savepoint), 2, "has the state of other queries");
            assertEnds(onFlink(script, "--savepoint", savepoint, "--shards", 5), 2, "the job's --shards");
            assertEnds(new WeirOnFlinkCommand(folder, "run", "--data", "data", "-e", script), 2, "of a job on Flink");

            try (var file = FileChannel.open(folder.resolve("data/flink.lock"), StandardOpenOption.WRITE)) {
                var unused = file.lock();
                assertEnds(onFlink(script, "--data", "data"), 1, "is in use by another Weir");
            }

            var printed = new ArrayList<>(first.printed());
            printed.addAll(onFlink(script, "--data", "data").lines());
            List<String> expected = rowsOf(alone());
            assertThat(rowsOf(printed)).isEqualTo(expected);
            server.close();
            receiver.join();
            assertThat(rowsOf(received)).isEqualTo(expected);
            assertEnds(onFlink(STREAM + TO_FILE, "--data", "data"), 2, "has the state of other queries");
        }
    }

    /** The rewrite changes what the second query's window holds, and nothing that the first keeps. */
    @Test
    void aSavepointOpensAfterARewriteHasBeenAdded() throws Exception {
        String script = STREAM + """
                CREATE SINK sums_file WITH (path = 'sums.csv');
                CREATE QUERY sums AS INSERT INTO sums_file %s
                CREATE SINK busy_file WITH (path = 'busy.csv');
                CREATE QUERY busy AS INSERT INTO busy_file SELECT ts, vehicle, boardings FROM s [TUMBLE 1 HOUR] WHERE boardings > 1;
                """.formatted(SUMS);
        Path whole = Files.createDirectory(folder.resolve("whole"));
        new WeirOnFlinkCommand(whole, "run", "-e", script).lines();
        Path rewrite = LiftFiltersRewrite.bundleIn(folder);
        var first = onFlink(script, "--data", "data");
        first.await(
                "it had written",
                () -> Files.exists(folder.resolve("sums.csv")) && Files.size(folder.resolve("sums.csv")) > 1000);
        first.interrupt();
        assertThat(first.errors()).contains("stopped with the savepoint");
        assertThat(Files.size(folder.resolve("sums.csv"))).isLessThan(Files.size(whole.resolve("sums.csv")));

        var second = onFlink(script, "--savepoint", savepoint(), "--data", "later", "--bundle", rewrite);
        second.lines();

        assertThat(new WeirOnFlinkCommand(folder, "explain", "--bundle", rewrite, "-e", script).lines())
                .filteredOn(line -> line.contains("lift-filters"))
                .hasSize(2);
        assertThat(second.errors())
                .contains("busy goes on with the plan that it was saved with")
                .doesNotContain("sums goes on with the plan");
        for (String file : List.of("sums.csv", "busy.csv")) {
            assertThat(rowsOf(Files.readAllLines(folder.resolve(file))))
                    .hasSizeGreaterThan(100)
                    .isEqualTo(rowsOf(Files.readAllLines(whole.resolve(file))));
        }
    }

    @Test
    void aReaderThatLeavesStopsNoSink() throws Exception {
        var run = WeirOnFlinkCommand.unread(folder, "run", "--engine", "flink", "-e", STREAM + TO_FILE + SUMS);

        assertThat(run.status()).as(run::errors).isZero();
        assertThat(rowsOf(Files.readAllLines(folder.resolve("sums.csv")))).isEqualTo(rowsOf(alone()));
    }

    private WeirOnFlinkCommand onFlink(String script, Object... options) throws IOException {
        var arguments = new ArrayList<Object>(List.of("run", "--engine", "flink", "-e", script));
        arguments.addAll(List.of(options));
        return new WeirOnFlinkCommand(WeirOnFlinkCommand.FLINK, folder, arguments);
    }

    private List<String> alone() throws Exception {
        return new WeirOnFlinkCommand(folder, "run", "-e", STREAM + SUMS).lines();
    }

    private static void assertEnds(WeirOnFlinkCommand run, int status, String words) throws InterruptedException {
        assertThat(run.status()).as(run::errors).isEqualTo(status);
        assertThat(run.errors()).contains(words);
    }

    private static List<String> rowsOf(Collection<String> lines) {
        return lines.stream()
                .filter(line -> !line.startsWith("window_end"))
                .sorted()
                .toList();
    }

    private Path savepoint() throws IOException {
        return states().stream()
                .filter(state -> state.getFileName().toString().startsWith("savepoint"))
                .findFirst()
                .orElseThrow();
    }

    private List<Path> states() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("data"))) {
            return files.filter(file -> file.endsWith("_metadata"))
                    .map(Path::getParent)
                    .toList();
        } catch (UncheckedIOException replaced) {
            return List.of();
        }
    }

    /** The lines of one connection after another. */
    private static Thread receive(ServerSocket server, Queue<String> lines) {
        var thread = new Thread(() -> {
            while (!server.isClosed()) {
                try (Socket sender = server.accept()) {
                    new BufferedReader(new InputStreamReader(sender.getInputStream(), StandardCharsets.UTF_8))
                            .lines()
                            .forEach(lines::add);
                } catch (IOException closed) {
                    return;
                }
            }
        });
        thread.start();
        return thread;
    }
}

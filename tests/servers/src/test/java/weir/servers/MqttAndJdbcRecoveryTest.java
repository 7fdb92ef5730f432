package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Session;
import weir.api.syntax.Script;
import weir.kit.Tail;
import weir.kit.Workbench;

/** A crash is imitated by going on in a copy of the data folder as it was at one moment. */
@Timeout(180)
class MqttAndJdbcRecoveryTest {
    private final Workbench workbench = Workbench.ofClassPath().at(Clock.systemUTC());

    @TempDir
    Path folder;

    @Test
    void mqttMessagesThatWereAcknowledgedOutlastACrash() throws Exception {
        Path data = Files.createDirectory(folder.resolve("data"));
        Path crashed;
        try (var broker = new MosquittoServer(folder)) {
            broker.start();
            try (Session session = open(data)) {
                // No result waits while the window is open, so nothing calls for a checkpoint.
                start(session, data, """
                        CREATE STREAM s (n BIGINT) ORDER BY n SLACK 0 WITH (%s, topic = 't', client_id = 'weir');
                        CREATE SINK out WITH (path = 'out.csv');
                        INSERT INTO out SELECT COUNT(*) AS seen, SUM(n) AS total FROM s [TUMBLE 1000];
                        """.formatted(broker.options()));
                broker.awaitSubscription();
                Tail.await("the sink was open", () -> Files.exists(data.resolve("out.csv")));
                // An empty script returns once a checkpoint has it. The second comes after the one that the sink asks
                // for.
                session.prepare(new Script("empty.cql", "", data));
                session.prepare(new Script("empty.cql", "", data));
                List<Path> before = checkpoints(data);
                publish(broker, 0, 100);
                awaitRead(session, 100);
                crashed = copyOf(data);
                assertThat(checkpoints(crashed).stream().map(Path::getFileName))
                        .as("no checkpoint has the messages")
                        .containsExactlyElementsOf(
                                before.stream().map(Path::getFileName).toList());
            }
            publish(broker, 100, 1001);
            try (Session session = open(crashed)) {
                resume(session);
                Path out = crashed.resolve("out.csv");
                Tail.await("the window was written", () -> lines(out).size() > 1);
                assertThat(lines(out)).containsExactly("seen,total", "1000,499500");
            }
        }
    }

    @Test
    void aKeyedTableThatIsAheadOfTheCheckpointEndsWithTheRightRows() throws Exception {
        Path data = Files.createDirectory(folder.resolve("data"));
        String table = "SELECT window_start, seen FROM t ORDER BY window_start";
        append(1, 11, 21);
        Path crashed;
        try (var database = new PostgresServer()) {
            try (Session session = open(data)) {
                start(session, data, """
                        CREATE STREAM s (n BIGINT) ORDER BY n SLACK 100 WITH (path = '%s', follow = true);
                        CREATE SINK out WITH (%s, table = 't', key = 'window_start');
                        INSERT INTO out SELECT window_start, COUNT(*) AS seen FROM s [TUMBLE 10]
                        HAVING COUNT(*) < 3 EMIT CHANGES;
                        """.formatted(folder.resolve("in.jsonl"), database.options()));
                database.await(table, "0 1", "10 1");
                crashed = copyOf(data);
                append(2, 3, 12);
                database.await(table, "10 2");
            }
            append(22, 31);
            try (Session session = open(crashed)) {
                resume(session);
                database.await(table, "10 2", "20 2");
            }
        }
    }

    private Session open(Path data) {
        return workbench.engine().open(data, Map.of("checkpoint_interval", "1 hour"), warning -> {});
    }

    private static void start(Session session, Path data, String script) {
        session.prepare(new Script("test.cql", script, data)).start();
    }

    private static void resume(Session session) {
        assertThat(session.restored()).as("the scripts that were restored").hasSize(1);
        session.restored().forEach(script -> script.job().start());
    }

    private static void awaitRead(Session session, long records) throws InterruptedException {
        Tail.await(
                records + " records were read",
                () -> session.intakes().stream().anyMatch(intake -> intake.read() == records));
    }

    private static void publish(MosquittoServer broker, long from, long until) throws IOException {
        try (var client = new MqttTestClient(broker)) {
            for (long n = from; n < until; n++) {
                client.publish("t", row(n));
            }
        }
    }

    private void append(long... numbers) throws IOException {
        Files.write(
                folder.resolve("in.jsonl"),
                LongStream.of(numbers).mapToObj(MqttAndJdbcRecoveryTest::row).toList(),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    private static String row(long n) {
        return "{\"n\":" + n + "}";
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (IOException absent) {
            return List.of();
        }
    }

    private Path copyOf(Path data) throws IOException {
        Path copy;
        do {
            copy = Files.createTempDirectory(folder, "crashed");
        } while (!copied(data, copy));
        return copy;
    }

    /** False if a checkpoint was written meanwhile. */
    private static boolean copied(Path from, Path to) throws IOException {
        List<Path> before = checkpoints(from);
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        } catch (NoSuchFileException | UncheckedIOException replaced) {
            return false;
        }
        return checkpoints(from).equals(before);
    }

    private static List<Path> checkpoints(Path data) throws IOException {
        try (Stream<Path> files = Files.list(data.resolve("checkpoints"))) {
            return files.filter(file -> file.toString().endsWith(".checkpoint"))
                    .sorted()
                    .toList();
        }
    }
}

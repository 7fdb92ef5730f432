package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.operator.Loss;
import weir.api.syntax.Script;
import weir.kit.Tail;
import weir.kit.Workbench;

class JdbcLiveSinkTest extends DatabaseTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"", ", key = 'n'"})
    void aRefusedRowCostsOneRow(String key) throws Exception {
        database.execute("""
                CREATE TABLE known (n bigint PRIMARY KEY);
                INSERT INTO known SELECT n FROM generate_series(0, 999) n WHERE n <> 7;
                CREATE TABLE t (n bigint PRIMARY KEY CHECK (n <> 500) REFERENCES known INITIALLY DEFERRED)
                """);
        Job job = start("table = 't'" + key, "NULLIF(n, 999) AS n");
        WarningRecordingSession.push(job, 0, 1000);

        assertThat(WarningRecordingSession.end(job).state()).isEqualTo(Query.State.ENDED);
        assertThat(database.rows("SELECT count(*) FROM t")).containsExactly("997");
        assertThat(job.queries().get(0).dropped().latest())
                .extracting(Loss::raw)
                .containsExactly("7", "500", "NULL");
    }

    @Test
    void aTableThatIsGoneIsWaitedFor() throws Exception {
        Job job = start("table = 't'", "n");
        WarningRecordingSession.push(job, 0, 1);
        database.await("SELECT n FROM t", "0");
        database.execute("ALTER TABLE t RENAME TO away");
        WarningRecordingSession.push(job, 1, 2);
        recordingSession.awaitWarning("waits for its sink: out cannot write to the table t: it is no longer there");

        database.execute("ALTER TABLE away RENAME TO t");
        database.await("SELECT n FROM t ORDER BY n", "0", "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"25006", "25P03"})
    void aFailoverOrAnIdleTimeOutIsRetried(String state) throws Exception {
        database.execute("""
                CREATE TABLE t (n bigint);
                CREATE SEQUENCE tries;
                CREATE FUNCTION once() RETURNS trigger LANGUAGE plpgsql AS
                  $$ BEGIN IF nextval('tries') = 1 THEN RAISE SQLSTATE '%s'; END IF; RETURN NEW; END $$;
                CREATE TRIGGER once BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION once()
                """.formatted(state));
        Files.writeString(folder.resolve("in.csv"), "n\n1\n");
        recordingSession.run("CREATE TABLE numbers (n BIGINT) WITH (path = 'in.csv');"
                + copy(database.options() + ", table = 't'", "n"));
        assertThat(database.rows("SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void upsertsUseTheIndexOnceTheTableHasGrown() throws Exception {
        database.execute("CREATE TABLE t (n bigint PRIMARY KEY, m bigint) WITH (autovacuum_enabled = false)");
        database.execute("VACUUM ANALYZE t");
        Job job = start("table = 't', key = 'n'", "n, n AS m");
        for (int from = 0; from < 3000; from += 300) {
            WarningRecordingSession.push(job, from, from + 300);
            database.await("SELECT m FROM t WHERE n = " + (from + 299), String.valueOf(from + 299));
        }
        WarningRecordingSession.end(job);

        String ofTable = " FROM pg_stat_user_tables WHERE relname = 't'";
        database.await("SELECT n_tup_ins" + ofTable, "3000");
        assertThat(Long.parseLong(database.rows("SELECT seq_tup_read" + ofTable).get(0)))
                .isLessThan(500_000);
    }

    /** The copy of the data folder is what a kill would leave at the moment of the commit. */
    @ParameterizedTest
    @ValueSource(strings = {"weir", "limited"})
    void aCommitWhoseAnswerIsLostIsNotRepeatedThenOrAfterACrash(String user) throws Exception {
        database.execute("CREATE TABLE t (n bigint CHECK (n <> 1))");
        if (user.equals("limited")) {
            database.execute("CREATE ROLE limited LOGIN PASSWORD '" + PostgresServer.PASSWORD + "';"
                    + "GRANT USAGE ON SCHEMA public TO limited; GRANT SELECT, INSERT ON t TO limited");
        }
        Path data = folder.resolve("data");
        Path crashed = folder.resolve("crashed");
        var engine = Workbench.ofClassPath().at(Clock.systemUTC()).engine();
        try (var proxy = new HangingUpProxy(data, crashed)) {
            try (Session session = engine.open(data, Map.of(), warning -> {})) {
                String options = database.options("?sslmode=disable&prepareThreshold=0")
                        .replaceFirst(":\\d+/", ":" + proxy.server.getLocalPort() + "/")
                        .replace("'weir'", "'" + user + "'");
                Job job = session.prepare(new Script(
                        "test.cql", WarningRecordingSession.NUMBERS + copy(options + ", table = 't'", "n"), folder));
                job.start();
                WarningRecordingSession.push(job, 0, 3);
                Tail.await(
                        "the commit was settled",
                        () -> !job.queries().get(0).dropped().losses().isEmpty());
                assertThat(WarningRecordingSession.end(job).state()).isEqualTo(Query.State.ENDED);
                assertThat(database.rows("SELECT n FROM t ORDER BY n")).containsExactly("0", "2");
            }
            try (Session session = engine.open(crashed, Map.of(), warning -> {})) {
                Job job = session.restored().get(0).job();
                job.start();
                assertThat(WarningRecordingSession.end(job).state()).isEqualTo(Query.State.ENDED);
                assertThat(database.rows("SELECT n FROM t ORDER BY n")).containsExactly("0", "2");
                assertThat(job.queries().get(0).dropped().losses())
                        .extracting(Job.Tally::count)
                        .containsExactly(1L);
            }
        }
    }

    private Job start(String options, String columns) {
        Job job = recordingSession.prepare(
                WarningRecordingSession.NUMBERS + copy(database.options() + ", " + options, columns));
        job.start();
        return job;
    }

    private static String copy(String options, String columns) {
        return "CREATE SINK out WITH (" + options + "); INSERT INTO out SELECT " + columns + " FROM numbers;";
    }

    /** Passes all on, but hangs up on the answer to the first commit of rows, and copies a folder just then. */
    private static final class HangingUpProxy implements AutoCloseable {
        final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        private final AtomicBoolean inserted = new AtomicBoolean();
        private final Path data;
        private final Path copy;

        HangingUpProxy(Path data, Path copy) throws IOException {
            this.data = data;
            this.copy = copy;
            new Thread(this::accept).start();
        }

        private void accept() {
            try {
                while (true) {
                    Socket client = server.accept();
                    var real = new Socket(
                            server.getInetAddress(),
                            URI.create(database.url().substring("jdbc:".length()))
                                    .getPort());
                    new Thread(() -> pass(client, real, false)).start();
                    new Thread(() -> pass(real, client, true)).start();
                }
            } catch (IOException closed) {
                // The test is over.
            }
        }

        private void pass(Socket from, Socket to, boolean answers) {
            try (from;
                    to) {
                to.setTcpNoDelay(true);
                InputStream in = from.getInputStream();
                OutputStream out = to.getOutputStream();
                var bytes = new byte[1 << 16];
                for (int count = in.read(bytes); count > 0; count = in.read(bytes)) {
                    String text = new String(bytes, 0, count, StandardCharsets.ISO_8859_1);
                    inserted.compareAndSet(false, text.contains("INSERT INTO \"t\""));
                    if (answers && inserted.get() && text.contains("COMMIT\0") && !Files.exists(copy)) {
                        copyData();
                        return;
                    }
                    out.write(bytes, 0, count);
                }
            } catch (IOException closed) {
                // The other direction has ended.
            }
        }

        private void copyData() throws IOException {
            List<Path> files;
            try (Stream<Path> all = Files.walk(data)) {
                files = all.toList();
            }
            for (Path file : files) {
                try {
                    Files.copy(file, copy.resolve(data.relativize(file)));
                } catch (NoSuchFileException replaced) {
                    // A later checkpoint has taken the place of an old one.
                }
            }
        }

        @Override
        public void close() throws IOException {
            server.close();
        }
    }
}

package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.problem.RunException;
import weir.kit.Outcome;
import weir.kit.Tail;

class JdbcSourceTest extends DatabaseTestBase {
    @Test
    void columnsAreFoundByNameWhateverTheirOrderAndCase() throws SQLException {
        database.execute("""
                CREATE TABLE "Odd "" name.x" (extra int, "Wave Height" real, id int, ok bool, price numeric, day date, at time);
                INSERT INTO "Odd "" name.x" VALUES (0, 0.1, 7, true, 12.00, '2024-05-01', '08:30'), (0, 'NaN', NULL, NULL, NULL, NULL, '09:00');
                """);
        assertThat(read(
                                "ID BIGINT, height DOUBLE FROM 'wave height', ok BOOLEAN, said STRING FROM 'ok', price BIGINT, ts TIMESTAMP FROM ('day', 'at')",
                                "table = 'public.\"Odd \"\" name.x\"'")
                        .csv()
                        .lines())
                .containsExactly("ID,height,ok,said,price,ts", "7,0.1,true,true,12,2024-05-01T08:30:00Z", ",NaN,,,,");
    }

    @Test
    void arraysCompositeValuesAndJsonAreNestedValues() throws SQLException {
        database.execute("""
        CREATE TYPE gateway AS (name text, rssi int[]);
        CREATE TABLE t (rx gateway[], grid bool[][], doc json, docs jsonb[], price numeric, wait interval, ns bigint);
        INSERT INTO t VALUES (ARRAY[('a "b", (c)\\', '{1,NULL}'), ('', NULL), NULL]::gateway[], '{{t,f},{NULL,t}}', E'{"k":\\n 1}',
          ARRAY['{"n": 1}']::jsonb[], 1.5, '1 day -1 hour', 1700000000123456789);
        INSERT INTO t (doc) VALUES ('{"k": "x"}');
        INSERT INTO t (price) VALUES (0.125);
        INSERT INTO t (wait) VALUES ('1 month');
        """);
        String stream =
                "CREATE STREAM s (rx ARRAY<ROW<name STRING, rssi ARRAY<BIGINT>>>, grid ARRAY<ARRAY<BOOLEAN>>, doc MAP<STRING, BIGINT>,"
                        + " docs ARRAY<ROW<n BIGINT>>, price DECIMAL(5, 2), wait INTERVAL, ns TIMESTAMP FORMAT 'epoch_ns') WITH ("
                        + database.options() + ", table = 't');";

        assertThat(recordingSession.run(stream + "SELECT * FROM s").rows())
                .hasToString(
                        "[[[[a \"b\", (c)\\, [1, null]], [, null], null], [[true, false], [null, true]], {k=1}, [[1]], 1.50, 82800000, 1700000000123]]");
        assertThat(recordingSession
                        .run(stream + "SELECT position FROM DROPPED(s)")
                        .rows())
                .hasToString("[[2], [3], [4]]");
    }

    @Test
    void valuesThatDoNotFitAreDropped() throws SQLException {
        database.execute("""
                CREATE TABLE t (n numeric, x numeric, ts timestamptz, b int);
                INSERT INTO t (n) VALUES (1.5), (9223372036854775808), ('NaN'), (9223372036854775807);
                INSERT INTO t (x) VALUES (1e309);
                INSERT INTO t (ts) VALUES ('infinity'), ('0044-03-15 BC');
                INSERT INTO t (b) VALUES (2);
                """);
        String stream = "CREATE STREAM s (n BIGINT, x DOUBLE, ts TIMESTAMP, b BOOLEAN) WITH (" + database.options()
                + ", table = 't');";
        assertThat(recordingSession.run(stream + "SELECT n FROM s;").rows()).containsExactly(List.of(Long.MAX_VALUE));
        assertThat(recordingSession
                        .run(stream + "SELECT position, detail FROM DROPPED(s);")
                        .csv()
                        .lines())
                .containsExactly(
                        "position,detail",
                        "1,n: '1.5' is not a BIGINT",
                        "2,n: '9223372036854775808' is not a BIGINT",
                        "3,n: 'NaN' is not a BIGINT",
                        "5,x: '1" + "0".repeat(309) + "' is not a DOUBLE",
                        "6,ts: 'infinity' is not a TIMESTAMP",
                        "7,ts: '0044-03-15 00:00:00+00 BC' is not a TIMESTAMP",
                        "8,b: '2' is not a BOOLEAN");
        assertThatThrownBy(() -> read("n BIGINT", "table = 't'"))
                .hasMessageContaining("the table t:1: n: '1.5' is not a BIGINT");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Europe/Berlin | TIMESTAMP | timestamptz '2024-05-01 08:00:00.123456-04' | 2024-05-01T14:00:00.123+02:00
            Europe/Berlin | TIMESTAMP | timestamptz '1800-01-01 00:00+00'           | 1800-01-01T00:53:28+00:53:28
            Europe/Berlin | TIMESTAMP | timestamp '2024-05-01 08:00'                | 2024-05-01T08:00:00+02:00
            Europe/Berlin | TIMESTAMP | timestamp '2024-10-27 02:30'                | 2024-10-27T02:30:00+02:00
            Europe/Berlin | DATE      | timestamptz '2024-05-01 23:00+00'           | 2024-05-02T00:00:00+02:00
            Asia/Kolkata  | TIMESTAMP | date '2024-05-01'                           | 2024-05-01T00:00:00+05:30
            Asia/Kolkata  | TIMESTAMP | timestamptz '2024-05-01 08:00'              | 2024-05-01T08:00:00+05:30
            -03:30        | TIMESTAMP | timestamptz '2024-05-01 08:00'              | 2024-05-01T08:00:00-03:30
            UTC           | TIMESTAMP | text '2024-05-01T08:00:00+02:00'            | 2024-05-01T06:00:00Z
            UTC           | TIMESTAMP FORMAT 'epoch_s' | 1714550400.5               | 2024-05-01T08:00:00.500Z
            """)
    void timesAreReadInTheScriptsZone(String zone, String type, String value, String expected) {
        Outcome outcome = recordingSession.run("SET time_zone = '" + zone + "'; CREATE TABLE t (ts " + type + ") WITH ("
                + database.options() + ", query = 'SELECT " + value.replace("'", "''") + " AS ts'); SELECT * FROM t;");
        assertThat(outcome.csv().lines()).containsExactly("ts", expected);
        assertThat(outcome.warnings()).hasSize(value.contains("10-27") ? 1 : 0);
    }

    @Test
    void aLargeResultComesInPieces() throws Exception {
        Tail rows = Tail.start(recordingSession.prepare("CREATE STREAM s (n BIGINT) WITH (" + database.options()
                + ", query = 'SELECT generate_series(1, 1000000000000) AS n'); SELECT * FROM s WHERE n % 10000 = 0;"));
        assertThat(rows.next(2)).containsExactly("10000", "20000");
    }

    @Test
    void aRestartOfTheDatabaseLosesAndRepeatsNothing() throws Exception {
        database.execute("CREATE TABLE t AS SELECT generate_series(1, 50000) AS n");
        Tail rows = restartWhileReading("SELECT 1");
        assertThat(rows.query().status().state()).isEqualTo(Query.State.ENDED);
        assertThat(rows.rest())
                .isEqualTo(LongStream.rangeClosed(1, 50_000)
                        .mapToObj(String::valueOf)
                        .toList());
    }

    @Test
    void rowsThatChangedDuringTheRestartFailTheQuery() throws Exception {
        database.execute("CREATE TABLE t AS SELECT generate_series(1, 50000) AS n");
        assertThat(restartWhileReading("DELETE FROM t WHERE n = 5")
                        .query()
                        .status()
                        .failure())
                .hasMessageContaining("are no longer the same");
    }

    @Test
    void aRefreshedTableKeepsItsRowsWhileTheDatabaseIsDown() throws Exception {
        database.execute("CREATE TABLE t AS SELECT 'old' AS name, 0 AS n");
        Job job = recordingSession.prepare(
                WarningRecordingSession.NUMBERS + "CREATE TABLE t (n BIGINT, name STRING) WITH (" + database.options()
                        + ", table = 't', refresh = '100 ms'); SELECT name FROM numbers JOIN t ON numbers.n = t.n;");
        Tail rows = Tail.start(job);
        WarningRecordingSession.push(job, 0, 1);
        assertThat(rows.next()).isEqualTo("old");
        database.stop();
        try {
            recordingSession.awaitWarning("cannot read the table t");
            WarningRecordingSession.push(job, 0, 1);
            assertThat(rows.next()).isEqualTo("old");
        } finally {
            database.start();
        }
        database.execute("UPDATE t SET name = 'new'");
        do {
            WarningRecordingSession.push(job, 0, 1);
        } while (rows.next().equals("old"));
    }

    @Test
    void aQueryStopsWhileTheDatabaseMakesItWait() throws Exception {
        database.execute("CREATE TABLE t (n int)");
        try (Connection holder = database.connect();
                Statement statement = holder.createStatement()) {
            statement.execute("BEGIN; LOCK TABLE t");
            Job job = recordingSession.prepare(
                    "CREATE TABLE t (n BIGINT) WITH (" + database.options() + ", table = 't'); SELECT * FROM t;");
            job.start();
            database.await("SELECT count(*) FROM pg_locks WHERE NOT granted", "1");
            job.close();
            job.await();
            assertThat(job.queries().get(0).status().state()).isEqualTo(Query.State.STOPPED);
        }
    }

    @Test
    void mistakesFailClearlyAndShowNoSecret() throws Exception {
        database.execute("CREATE TABLE t (name text)");
        assertFails(
                database.options() + ", table = 'absent'",
                "cannot read the table absent: relation \"absent\" does not exist");
        assertFails(database.options() + ", table = 't'", "the table t has no column 'n'; choose from name");
        assertFails(database.options() + ", query = 'SELECT 1 AS n, 2 AS n'", "several columns");
        assertFails(database.options() + ", query = 'DELETE FROM t RETURNING 1 AS n'", "read-only transaction");
        assertFails(database.options("?password=hush-wrong") + ", table = 't'", "password authentication failed");
        assertFails(
                "transport = 'jdbc', url = 'jdbc:unheard:hush', table = 't'", "no driver takes this jdbc:unheard url");
        assertFails(
                "transport = 'jdbc', url = 'jdbc:postgresql://127.0.0.1:" + InstalledServerExecutables.freePort()
                        + "/d?password=hush', table = 't'",
                "refused");
    }

    @Test
    void tlsChecksTheServer() throws Exception {
        String checking = "?sslmode=verify-full&sslrootcert=";
        assertThat(recordingSession
                        .run(
                                "CREATE TABLE t (ssl BOOLEAN) WITH ("
                                        + database.options(checking + database.certificate())
                                        + ", query = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()'); SELECT * FROM t;")
                        .rows())
                .containsExactly(List.of(true));
        InstalledServerExecutables.certify(folder, "other", "IP:127.0.0.1");
        assertFails(database.options(checking + folder.resolve("other.crt")) + ", table = 't'", "SSL error");
    }

    /** Holds the query at its first rows, while the database is restarted and a command is run. */
    private Tail restartWhileReading(String command) throws Exception {
        Job job = recordingSession.prepare(
                "CREATE STREAM s (n BIGINT) WITH (" + database.options() + ", table = 't'); SELECT * FROM s;");
        var begun = new CountDownLatch(1);
        var restarted = new CompletableFuture<Boolean>();
        job.queries().get(0).subscribe(rows -> {
            begun.countDown();
            restarted.join();
        });
        Tail rows = Tail.start(job);
        try {
            begun.await();
            database.stop();
            database.start();
            database.execute(command);
        } finally {
            restarted.complete(true);
        }
        job.await();
        recordingSession.awaitWarning("retrying");
        return rows;
    }

    private Outcome read(String columns, String what) {
        return recordingSession.run(
                "CREATE TABLE t (" + columns + ") WITH (" + database.options() + ", " + what + "); SELECT * FROM t;");
    }

    private void assertFails(String options, String message) {
        String script = "CREATE TABLE t (n BIGINT) WITH (" + options + "); SELECT * FROM t;";
        assertThatThrownBy(() -> recordingSession.run(script))
                .isInstanceOf(RunException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hush");
        try (var other = new WarningRecordingSession(folder)) {
            assertThat(other.prepare(script).explain()).doesNotContain("hush");
        }
    }
}

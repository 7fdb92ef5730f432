package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.problem.RunException;

class JdbcSinkTest extends DatabaseTestBase {
    @Test
    void anAbsentTableIsCreatedAndNamesAndValuesStayText() throws IOException {
        write(
                "ts TIMESTAMP, name STRING, n BIGINT, x DOUBLE, ok BOOLEAN",
                "ts,name,n,x,ok\n2024-05-01 08:00:00.123,it's; --,9223372036854775807,0.1,true\n2024-05-01 09:00,,,,\n",
                "table = 'My; table', key = 'ts'",
                "ts, name AS \"a \"\"b\"\" ?\", n AS \"select\", x, ok");
        assertThat(database.rows("SELECT * FROM \"My; table\" ORDER BY ts"))
                .containsExactly(
                        "2024-05-01 06:00:00.123+00 it's; -- 9223372036854775807 0.1 t",
                        "2024-05-01 07:00:00+00 null null null null");
        assertThat(
                        database.rows(
                                "SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = 'public' ORDER BY ordinal_position"))
                .containsExactly(
                        "ts timestamp with time zone",
                        "a \"b\" ? character varying",
                        "select bigint",
                        "x double precision",
                        "ok boolean");
        assertThat(
                        database.rows(
                                "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace"))
                .containsExactly("PRIMARY KEY (ts)");
    }

    @Test
    void everyTypeGetsAColumnOfItsOwnKindAndIsReadBack() throws IOException {
        String columns =
                "d DECIMAL(38, 18), i INTERVAL, b BYTES, texts ARRAY<STRING>, times ARRAY<TIMESTAMP>, blobs ARRAY<BYTES>,"
                        + " grid ARRAY<ARRAY<DOUBLE>>, r ROW<n DECIMAL(4, 1), t TIMESTAMP>, m MAP<BIGINT, BOOLEAN>";
        write(columns, """
        d,i,b,texts,times,blobs,grid,r,m
        12345678901234567890.123456789012345678,-2 days -00:00:00.5,/wA=,`["a,{\\"\\\\",null,"NULL",""]`,`["2024-05-01T08:00:00.123Z"]`,`["AQ=="]`,`[[1,"NaN"],[]]`,`{"n":1.5}`,`{"1":true}`
        0,00:00:00,``,[],[],[],[],{},{}
        1,,,,,,,,
        """.replace("\"", "\"\"").replace('`', '"'), "table = 't', key = 'd'", "*");

        assertThat(
                        database.rows(
                                "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 ORDER BY attnum"))
                .containsExactly(
                        "numeric(38,18)",
                        "interval",
                        "bytea",
                        "character varying[]",
                        "timestamp with time zone[]",
                        "bytea[]",
                        "jsonb",
                        "jsonb",
                        "jsonb");
        assertThat(
                        database.rows(
                                "SELECT d, extract(epoch FROM i)::float, b, texts[1], texts[2] IS NULL, texts[3] IS NULL, times[1], blobs[1], r ->> 'n' FROM t WHERE d > 1"))
                .containsExactly(
                        "12345678901234567890.123456789012345678 -172800.5 \\xff00 a,{\"\\ t f 2024-05-01 08:00:00.123+00 \\x01 1.5");
        String select = "CREATE TABLE x (" + columns + ") WITH (%s); SELECT * FROM x";
        assertThat(recordingSession
                        .run(select.formatted(database.options() + ", table = 't'"))
                        .rows())
                .containsExactlyInAnyOrderElementsOf(recordingSession
                        .run(select.formatted("path = 'in.csv'"))
                        .rows());
    }

    @Test
    void neitherADecimalNorAnElementIsRoundedToItsColumn() throws Exception {
        database.execute(
                "CREATE TABLE t (whole int, cents numeric(5, 2), prices numeric(5, 2)[], wait interval(0), grid int[][])");
        String columns = "d DECIMAL(6, 3), a ARRAY<DECIMAL(6, 3)>, i INTERVAL, g ARRAY<ARRAY<BIGINT>>";
        write(
                columns,
                "d,a,i,g\n2,[1.25],00:00:01,\"[[1,2],[3,null]]\"\n",
                "table = 't'",
                "d AS whole, d AS cents, a AS prices, i AS wait, g AS grid");
        for (String select : List.of("d AS whole", "d AS cents", "a AS prices", "i AS wait")) {
            assertThatThrownBy(() -> write(columns, "d,a,i,g\n2.125,[1.125],00:00:01.5,\n", "table = 't'", select))
                    .as(select)
                    .hasMessageContaining("cannot write to the table t");
        }
        assertThat(database.rows("SELECT * FROM t")).containsExactly("2 2.00 {1.25} 00:00:01 {{1,2},{3,NULL}}");
    }

    @Test
    void anExistingTableKeepsItsTypesAndItsOtherColumns() throws Exception {
        database.execute("""
                CREATE TABLE t (note text DEFAULT 'new', id real PRIMARY KEY, local timestamp, day date, said text, doc jsonb);
                INSERT INTO t (note, id) VALUES ('kept', 0.1);
                """);
        write(
                "id DOUBLE, ts TIMESTAMP",
                "id,ts\n0.1,2024-05-01T23:00:00Z\n2,\n",
                "table = 't', key = 'id'",
                "id AS ID, ts AS \"local\", DATE_TRUNC('day', ts) AS \"day\", ts AS said, '[1]' AS doc");
        assertThat(database.rows("SELECT * FROM t ORDER BY id"))
                .containsExactly(
                        "kept 0.1 2024-05-02 01:00:00 2024-05-02 2024-05-02T01:00:00+02:00 [1]",
                        "new 2 null null null [1]");
    }

    @Test
    void nullInAKeyMatchesNullWhereTheTableAllowsIt() throws Exception {
        database.execute(
                "CREATE TABLE t (a text, b int, n int); INSERT INTO t VALUES (NULL, 1, 0), (NULL, NULL, 0), ('x', NULL, 0)");
        String csv = "a,b,n\n,1,1\n,,2\nx,1,3\n,2,4\n,2,5\n";
        write("a STRING, b BIGINT, n BIGINT", csv, "table = 't', key = 'a, b'", "*");
        assertThat(database.rows("SELECT * FROM t ORDER BY n"))
                .containsExactly("x null 0", "null 1 1", "null null 2", "x 1 3", "null 2 5");
        assertThatThrownBy(() -> write("a STRING, b BIGINT, n BIGINT", csv, "table = 'made', key = 'a, b'", "*"))
                .hasMessageContaining("NULL in the key column a")
                .hasMessageContaining("COALESCE");
    }

    @Test
    void changesAreUpsertedAndARetractionDeletes() throws Exception {
        Job job = recordingSession.prepare(
                "CREATE STREAM numbers (n BIGINT) ORDER BY n SLACK 100 WITH (transport = 'push');"
                        + sink("table = 't', key = 'window_start'")
                        + "INSERT INTO out SELECT window_start, COUNT(*) AS seen FROM numbers [TUMBLE 10] HAVING COUNT(*) < 3 EMIT CHANGES;");
        job.start();
        WarningRecordingSession.push(job, 9, 11);
        WarningRecordingSession.push(job, 20, 21);
        database.await("SELECT * FROM t ORDER BY 1", "0 1", "10 1");
        WarningRecordingSession.push(job, 11, 12);
        database.await("SELECT * FROM t ORDER BY 1", "0 1", "10 2");
        WarningRecordingSession.push(job, 12, 13);
        database.await("SELECT * FROM t ORDER BY 1", "0 1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"table = 't'", "table = 't', key = 'n'"})
    void aCrashInTheMiddleOfATransactionLosesAndRepeatsNothing(String options) throws Exception {
        database.execute("CREATE TABLE t (n bigint UNIQUE)");
        Job job = recordingSession.prepare(
                WarningRecordingSession.NUMBERS + sink(options) + "INSERT INTO out SELECT n FROM numbers;");
        job.start();
        WarningRecordingSession.push(job, 0, 500);
        database.await("SELECT count(*) FROM t", "500");
        Connection holder = database.connect();
        holder.createStatement().execute("BEGIN; INSERT INTO t VALUES (900)");
        WarningRecordingSession.push(job, 500, 1000);
        database.await("SELECT count(*) FROM pg_locks WHERE NOT granted", "1");
        database.stop();
        holder.abort(Runnable::run);
        recordingSession.awaitWarning("retrying");
        WarningRecordingSession.push(job, 1000, 1500);
        database.start();
        assertThat(WarningRecordingSession.end(job).state()).isEqualTo(Query.State.ENDED);
        assertThat(database.rows("SELECT count(*), min(n), max(n) FROM t")).containsExactly("1500 0 1499");
    }

    @Test
    void aKeyThatAnotherWriterInsertsMeanwhileIsUpdated() throws Exception {
        database.execute("CREATE TABLE t (n bigint PRIMARY KEY, writer text)");
        Job job = recordingSession.prepare(WarningRecordingSession.NUMBERS + sink("table = 't', key = 'n'")
                + "INSERT INTO out SELECT n, 'weir' AS writer FROM numbers;");
        job.start();
        try (Connection other = database.connect();
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN; INSERT INTO t VALUES (2, 'other')");
            WarningRecordingSession.push(job, 1, 3);
            database.await("SELECT count(*) FROM pg_locks WHERE NOT granted", "1");
            statement.execute("COMMIT");
        }
        assertThat(WarningRecordingSession.end(job).state()).isEqualTo(Query.State.ENDED);
        assertThat(database.rows("SELECT * FROM t ORDER BY n")).containsExactly("1 weir", "2 weir");
    }

    @Test
    void whatNoRetryCuresFailsTheQueryAndCommitsNothing() throws Exception {
        database.execute("CREATE TABLE t (n int CHECK (n < 3))");
        String csv = "n\n1\n2\n3\n";
        assertThatThrownBy(() -> write("n BIGINT", csv, "table = 't'", "n"))
                .isInstanceOf(RunException.class)
                .hasMessageContaining(
                        "out cannot write to the table t: new row for relation \"t\" violates check constraint");
        assertThatThrownBy(() -> write("n DOUBLE", csv, "table = 't'", "n"))
                .hasMessageContaining("would round a DOUBLE");
        assertThatThrownBy(() -> write("n BIGINT", csv, "table = 't'", "n AS m"))
                .hasMessageContaining("has no column 'm'");
        assertThatThrownBy(() -> write("n BIGINT", csv, "table = 'absent.t'", "n"))
                .hasMessageContaining("schema \"absent\" does not exist");
        assertThat(database.rows("SELECT * FROM t")).isEmpty();
    }

    @Test
    void aWrongPasswordOrCertificateEndsAFiniteRun() throws Exception {
        Files.writeString(folder.resolve("in.csv"), "n\n1\n");
        InstalledServerExecutables.certify(folder, "other", "IP:127.0.0.1");
        Map<String, String> messages = Map.of(
                "?password=wrong",
                "password authentication failed",
                "?sslmode=verify-full&sslrootcert=" + folder.resolve("other.crt"),
                "SSL error");
        messages.forEach((properties, message) -> assertThatThrownBy(() -> recordingSession.run(
                        "CREATE TABLE numbers (n BIGINT) WITH (path = 'in.csv'); CREATE SINK out WITH ("
                                + database.options(properties)
                                + ", table = 't'); INSERT INTO out SELECT n FROM numbers;"))
                .isInstanceOf(RunException.class)
                .hasMessageContaining(message));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "numeric(5,2) | 0.1 + 1 | 1.10 | 1.005",
                "numeric(5,2) | '1.50' | 1.50 | '1.501'",
                "numeric(5,-1) | 120 | 120 | 125",
                "numeric | 1e-1 + 2e-1 | 0.30000000000000004 | 'x'",
                "real | 0.1 | 0.1 | 0.123456789",
                "real | 16777216 | 1.6777216e+07 | 16777217",
                "double precision | 4 | 4 | 9007199254740993",
                "timestamp(0) | TIMESTAMP '2024-05-01 08:00:01' | 2024-05-01 08:00:01 | TIMESTAMP '2024-05-01 08:00:01.5'",
                "timestamp(1) | '2024-05-01 08:00:01.50' | 2024-05-01 08:00:01.5 | '2024-05-01 08:00:01.55'",
                "date | TIMESTAMP '2024-05-01 00:00:00' | 2024-05-01 | TIMESTAMP '2024-05-01 08:00:00'",
                "varchar(2) | 'a🌊' | a🌊 | 'ab '",
                "char(3) | 'a' | a | 'a '"
            })
    void aValueIsNeverRoundedToItsColumn(String type, String fits, String stored, String other) throws Exception {
        database.execute("CREATE TABLE t (x " + type + ")");
        write("n BIGINT", "n\n1\n", "table = 't'", fits + " AS x");
        assertThatThrownBy(() -> write("n BIGINT", "n\n1\n", "table = 't'", other + " AS x"))
                .hasMessageContaining("out cannot write to the table t");
        assertThat(database.rows("SELECT x::text FROM t")).containsExactly(stored);
    }

    private void write(String columns, String csv, String options, String select) throws IOException {
        Files.writeString(folder.resolve("in.csv"), csv);
        recordingSession.run("SET time_zone = 'Europe/Berlin'; CREATE TABLE given (" + columns
                + ") WITH (path = 'in.csv');" + sink(options) + "INSERT INTO out SELECT " + select + " FROM given;");
    }

    private static String sink(String options) {
        return "CREATE SINK out WITH (" + database.options() + ", " + options + ");";
    }
}

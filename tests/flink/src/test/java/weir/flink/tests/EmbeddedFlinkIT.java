package weir.flink.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class EmbeddedFlinkIT {
    private static final int FILES = 4;
    private static final int ROWS_IN_EACH = 300_000;

    @TempDir
    Path folder;

    /** The later files are so large that their readers must wait for the first. */
    @Test
    void filesThatAreReadInParallelGiveTheFileThatOneProcessWrites() throws Exception {
        for (int file = 0; file < FILES; file++) {
            Files.write(
                    Files.createDirectories(folder.resolve("in")).resolve(file + ".csv"),
                    IntStream.range(file * ROWS_IN_EACH - 1, (file + 1) * ROWS_IN_EACH)
                            .mapToObj(row ->
                                    row / 7 + ",a meter with quite a long name " + row % 1009 + "," + row % 13 / 7.0)
                            .toList());
        }
        String script = """
                CREATE STREAM s (ts BIGINT, k STRING, v DOUBLE) ORDER BY ts WITH (path = 'in', header = false);
                CREATE SINK sums WITH (path = '${TO}');
                INSERT INTO sums SELECT window_end, k, SUM(v), LAST(v) FROM s [TUMBLE 5000] GROUP BY k""";
        new WeirOnFlinkCommand(folder, "run", "-e", script, "--set", "TO=alone.json").lines();
        Object[] onFlink = {
            "run", "-e", script, "--set", "TO=flink.json", "--engine", "flink", "--parallelism", 3, "--data", "data"
        };

        new WeirOnFlinkCommand(folder, onFlink).lines();

        assertThat(folder.resolve("flink.json"))
                .hasSameBinaryContentAs(folder.resolve("alone.json"))
                .isNotEmptyFile();
        assertThat(Files.getPosixFilePermissions(folder.resolve("data/flink")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        var again = new WeirOnFlinkCommand(folder, onFlink);
        assertThat(again.status()).isZero();
        assertThat(again.errors()).contains("has run to its end already");
    }

    @Test
    void everyTypeIsAKeyThatCrossesAnExchange() throws Exception {
        Files.write(
                folder.resolve("s.jsonl"),
                IntStream.range(0, 600)
                        .mapToObj(row -> """
        {"ts":%d,"d":%d.5,"w":1e%d,"i":"PT%dS","b":"AQ==","a":[%d,null],"r":{"x":"é"},"m":{"k%d":[]}}""".formatted(row, row % 2, row % 3 * 15, row % 2, row % 5, row % 2))
                        .toList());
        String script = """
        CREATE STREAM s (ts BIGINT, d DECIMAL(5, 2), w DECIMAL(38, 2), i INTERVAL, b BYTES, a ARRAY<BIGINT>, r ROW<x STRING>,
          m MAP<STRING, ARRAY<DOUBLE>>) ORDER BY ts WITH (path = 's.jsonl');
        SELECT window_end, d, w, i, b, a, r, m, COUNT(*) AS n FROM s [TUMBLE 300] GROUP BY d, w, i, b, a, r, m""";

        assertThat(new WeirOnFlinkCommand(folder, "run", "-e", script, "--engine", "flink", "--parallelism", 3).lines())
                .hasSize(61)
                .isEqualTo(new WeirOnFlinkCommand(folder, "run", "-e", script).lines());
    }

    @Test
    void aTaskThatFailsSaysWhyInWeirsWords() throws Exception {
        Files.writeString(folder.resolve("s.csv"), "ts,v\n1,2\n2,x\n");
        var run = new WeirOnFlinkCommand(
                folder,
                "run",
                "--engine",
                "flink",
                "-e",
                "CREATE STREAM s (ts BIGINT, v BIGINT) ORDER BY ts WITH (path = 's.csv', on_error = 'fail'); SELECT v FROM s");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.errors()).startsWith("weir: s.csv:3:").hasLineCount(1);
    }

    @Test
    void aSinkThatWouldReplaceAnInputOfAnyQueryIsRefused() throws Exception {
        Files.writeString(folder.resolve("s.csv"), "n\n1\n");
        Files.writeString(folder.resolve("t.csv"), "n\n2\n");
        for (String input : List.of("s.csv", "t.csv")) {
            var run = new WeirOnFlinkCommand(folder, "run", "--engine", "flink", "--set", "TO=" + input, "-e", """
        CREATE STREAM s (n BIGINT) WITH (path = 's.csv');
        CREATE TABLE t (n BIGINT) WITH (path = 't.csv');
        CREATE SINK out WITH (path = '${TO}');
        INSERT INTO out SELECT n + 5 AS n FROM s;
        SELECT n FROM t""");
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.errors()).contains("${TO}: a stream or a table reads this file");
        }
        assertThat(folder.resolve("s.csv")).hasContent("n\n1");
        assertThat(folder.resolve("t.csv")).hasContent("n\n2");
    }

    @Test
    void aSinkThatCannotMakeTheLastCommitSaysSoWhileItTries() throws Exception {
        Files.writeString(folder.resolve("s.csv"), "n\n1\n");
        try (var deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String script = """
        CREATE STREAM s (n BIGINT) WITH (path = 's.csv');
        CREATE SINK wire WITH (transport = 'tcp', host = 'localhost', port = %d);
        INSERT INTO wire SELECT n FROM s""".formatted(deaf.getLocalPort());
            try (var run = new WeirOnFlinkCommand(folder, "run", "--engine", "flink", "-e", script)) {
                run.await("it warned", () -> run.errors().contains("wire: cannot connect"));
            }
        }
    }

    @Test
    void whatCannotRunThereIsRefusedByName() throws Exception {
        var run = new WeirOnFlinkCommand(folder, "run", "--engine", "flink", "-e", """
                CREATE STREAM posts (k STRING) WITH (transport = 'http', port = 8099);
                CREATE TABLE names (k STRING) WITH (path = 'names.csv', refresh = '1 minute');
                CREATE SINK out WITH (path = 'out.csv');
                INSERT INTO out SELECT k FROM posts;
                SELECT k FROM names""");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.errors()).contains("the stream posts (transport http)", "the table names is refreshed");
    }

    @Test
    void explainSaysWhereEachStepRunsAndNeedsNoFlink() throws Exception {
        String script =
                "CREATE STREAM s (ts BIGINT, k STRING) ORDER BY ts WITH (path = 's.csv'); SELECT k, COUNT(*) AS n FROM s [TUMBLE 5] GROUP BY k ORDER BY n LIMIT 3";
        Path absent = folder.resolve("absent");
        assertThat(new WeirOnFlinkCommand(absent, folder, List.of("explain", "--engine", "flink", "-e", script))
                        .lines())
                .anyMatch(line -> line.matches(".*aggregate.*runs in 12 shards.*"))
                .anyMatch(line -> line.matches(".*rank.*runs as one task.*"));
        var run = new WeirOnFlinkCommand(absent, folder, List.of("run", "--engine", "flink", "-e", script));
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.errors()).contains("needs Weir's Flink part");
    }
}

package weir.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.connectors.RunningScript.connect;
import static weir.connectors.RunningScript.send;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.files.FileTransport;
import weir.kit.Tail;

/** The transports under running queries. */
class RunningConnectorsTest {
    /** A statement vouches for all time, so only what the transport says can void a label. */
    private static final String LABELLED = """
            CREATE STREAM s (ts BIGINT) ORDER BY ts SLACK 0 WITH (%s);
            CREATE TABLE promises (since BIGINT, until BIGINT) WITH (path = 'promises.csv');
            CREATE COMPLETENESS ON s FROM promises;
            SELECT window_start, COMPLETENESS() AS status FROM s [TUMBLE 10] GROUP BY window_start;
            """;

    @TempDir
    Path folder;

    @Test
    void aTruncationVoidsItsWindowAndNoOther() throws Exception {
        Files.writeString(folder.resolve("log.csv"), "ts,note\n1,a\n12,b\n");
        try (RunningScript script = labelled("path = 'log.csv', follow = true")) {
            assertThat(script.tail.next()).isEqualTo("0 COMPLETE");
            Files.writeString(folder.resolve("log.csv"), "ts,note\n15,c\n21,d\n30,e\n");
            assertThat(script.tail.next(2)).containsExactly("10 PARTIAL", "20 COMPLETE");
        }
    }

    @Test
    void theStartOfListeningAndABrokenLineVoidTheirWindows() throws Exception {
        int port = RunningScript.freePort();
        try (RunningScript script = labelled("transport = 'tcp', format = 'csv', port = " + port)) {
            try (Socket socket = connect(port)) {
                send(socket, "ts,note\n1,a\n12,b\n22,c\n23,half");
                socket.shutdownOutput();
                assertThatThrownBy(() -> socket.getInputStream().read()).isInstanceOf(SocketException.class);
            }
            try (Socket socket = connect(port)) {
                send(socket, "ts,note\n25,d\n31,e\n40,f\n");
                assertThat(script.tail.next(4))
                        .containsExactly("0 PARTIAL", "10 COMPLETE", "20 PARTIAL", "30 COMPLETE");
            }
        }
    }

    @Test
    void swappingTheFileTransportLosesAndRepeatsNoRow() throws Exception {
        Path log = Files.writeString(folder.resolve("log.csv"), "n,note\n");
        var expected = new StringBuilder("n\n");
        try (var script = new RunningScript(folder, """
                CREATE STREAM s (n BIGINT) WITH (path = 'log.csv', follow = true);
                CREATE SINK out WITH (path = 'out.csv');
                INSERT INTO out SELECT n FROM s;
                """)) {
            for (int swap = 1; swap <= 5; swap++) {
                List<String> numbers = IntStream.range(swap * 5000, swap * 5000 + 5000)
                        .mapToObj(Integer::toString)
                        .toList();
                Files.writeString(log, String.join(",a\n", numbers) + ",a\n", StandardOpenOption.APPEND);
                expected.append(String.join("\n", numbers)).append('\n');
                assertThat(script.tail.next()).isEqualTo(numbers.get(0));
                script.bench.install(new FileTransport(), "files " + swap, swap);
                assertThat(script.tail.next(4999)).isEqualTo(numbers.subList(1, 5000));
            }
            Tail.await(
                    "all was written", () -> folder.resolve("out.csv").toFile().length() >= expected.length());
        }
        assertThat(Files.readString(folder.resolve("out.csv"))).isEqualTo(expected.toString());
    }

    private RunningScript labelled(String options) throws IOException {
        Files.writeString(folder.resolve("promises.csv"), "since,until\n0,1000\n");
        return new RunningScript(folder, LABELLED.formatted(options));
    }
}

package weir.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.connectors.RunningScript.connect;
import static weir.connectors.RunningScript.send;

import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.io.Sink;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.kit.Tail;
import weir.network.tcp.TcpTransport;

class TcpTest {
    private final int port = RunningScript.freePort();

    @TempDir
    Path folder;

    @Test
    void eachConnectionHasItsOwnLinesAndHeader() throws Exception {
        try (RecordByRecordReader stream = listen(", format = 'csv'");
                Socket first = connect(port);
                Socket second = connect(port)) {
            send(first, "id,n\na,1\nb,");
            assertThat(stream.next()).isEqualTo("a 1 127.0.0.1");
            send(second, "n;id\n3;c\n");
            assertThat(stream.next()).isEqualTo("c 3 127.0.0.1");
            second.shutdownOutput();
            assertThat(second.getInputStream().read()).isEqualTo(-1);
            send(first, "2\n");
            assertThat(stream.next()).isEqualTo("b 2 127.0.0.1");
        }
    }

    @Test
    void aLineThatIsCutShortIsNoRow() throws Exception {
        try (RecordByRecordReader stream = listen(", format = 'csv'")) {
            try (Socket socket = connect(port)) {
                send(socket, "id,n\na,1\nb,2");
            }
            assertThat(stream.next(3))
                    .containsExactly(
                            "a 1 127.0.0.1",
                            "? 1 the connection ended in the middle of a line, after 'b,2'; end every line with a line break",
                            "! the connection from 127.0.0.1 could not be read to its end");
        }
    }

    @Test
    void aResetIsAnInterruption() throws Exception {
        try (RecordByRecordReader stream = listen("")) {
            try (Socket socket = connect(port)) {
                send(socket, "{\"id\": \"a\", \"n\": 1}\n");
                assertThat(stream.next()).isEqualTo("a 1 127.0.0.1");
                socket.setSoLinger(true, 0);
            }
            assertThat(stream.next()).startsWith("! the connection from 127.0.0.1 broke");
        }
    }

    @Test
    void aFullQueueSlowsTheSenderAndLosesNothing() throws Exception {
        String padding = "x".repeat(4000);
        var sent = new AtomicInteger();
        try (RecordByRecordReader stream = listen("");
                Socket socket = connect(port)) {
            var sender = new FutureTask<>(() -> {
                while (sent.get() < 12_000) {
                    send(socket, "{\"n\": " + sent.getAndIncrement() + ", \"padding\": \"" + padding + "\"}\n");
                }
                return sent.get();
            });
            new Thread(sender).start();
            Tail.await(
                    "the queue was full",
                    () -> Thread.getAllStackTraces().keySet().stream()
                            .anyMatch(thread -> thread.getName().equals("weir-connection-s")
                                    && thread.getState() == Thread.State.WAITING));
            assertThat(sender.isDone()).isFalse();
            assertThat(stream.next(12_000))
                    .isEqualTo(IntStream.range(0, 12_000)
                            .mapToObj(n -> "null " + n + " 127.0.0.1")
                            .toList());
            assertThat(sender.get()).isEqualTo(12_000);
        }
    }

    @Test
    void anIdleSenderGivesItsPlaceToOneThatWaitsAndIsAnInterruption() throws Exception {
        SourceAndSinkFixtureFactory factory = declare(", max_connections = 1");
        try (RecordByRecordReader stream = started(factory);
                Socket silent = connect(port);
                Socket first = connect(port);
                Socket second = connect(port)) {
            send(first, "{\"n\": 1}\n");
            assertThat(stream.next()).isEqualTo("null 1 127.0.0.1");
            send(second, "{\"n\": 2}\n");
            assertThat(stream.next(2))
                    .containsExactlyInAnyOrder(
                            "null 2 127.0.0.1",
                            "! the connection from 127.0.0.1 broke: it was idle, and another sender needed its place");
            assertThat(factory.warnings)
                    .filteredOn(warning -> warning.contains("raise max_connections"))
                    .hasSize(1);
            second.shutdownOutput();
            send(silent, "{\"n\": 3}\n");
            assertThat(stream.next()).isEqualTo("null 3 127.0.0.1");
        }
    }

    @Test
    void whatABrowserSendsIsNotRead() throws Exception {
        SourceAndSinkFixtureFactory factory = declare("");
        try (RecordByRecordReader stream = started(factory);
                Socket browser = connect(port);
                Socket device = connect(port)) {
            send(browser, "POST / HTTP/1.1\r\nHost: localhost\r\n\r\n{\"n\": 1}\n");
            stream.quietUntil("it was refused", () -> !factory.warnings.isEmpty());
            send(device, "{\"n\": 2}\n");
            assertThat(stream.next()).isEqualTo("null 2 127.0.0.1");
        }
    }

    @Test
    void aPortThatIsTakenFailsTheStreamAndIsFreeAfterwards() throws Exception {
        try (RecordByRecordReader first = listen("");
                RecordByRecordReader second = declare("").open()) {
            assertThatThrownBy(second::next)
                    .isInstanceOf(RunException.class)
                    .hasMessageContaining("s cannot listen on 127.0.0.1:" + port);
            first.quietUntilCaughtUp();
        }
        listen("").close();
    }

    @Test
    void aSinkWaitsForItsPeerAndWritesAHeaderOnEachConnection() throws Exception {
        var out = new SourceAndSinkFixtureFactory(
                new TcpTransport(),
                folder,
                "CREATE SINK out WITH (transport = 'tcp', format = 'csv', port = " + port + ");");
        Sink sink = out.numbers();
        sink.open();
        var writing = new FutureTask<>(() -> {
            sink.write(SourceAndSinkFixtureFactory.batch(1, 2));
            return true;
        });
        new Thread(writing).start();
        Tail.await("it failed to connect", () -> !out.warnings.isEmpty());
        try (var server = new ServerSocket(port, 1, RunningScript.LOOPBACK)) {
            try (Socket first = server.accept()) {
                assertThat(first.getInputStream().readNBytes(6)).asString().isEqualTo("n\n1\n2\n");
            }
            assertThat(writing.get()).isTrue();
            sink.write(SourceAndSinkFixtureFactory.batch(3));
            sink.close();
            try (Socket second = server.accept()) {
                assertThat(second.getInputStream()).hasContent("n\n3\n");
            }
        }
        assertThat(out.warnings)
                .hasSize(4)
                .endsWith("out is connected again")
                .element(2)
                .asString()
                .contains("was lost, and perhaps the last rows with it");
    }

    @Test
    void wrongOptionsAreRefused() {
        assertThatThrownBy(() -> declare(", host = 'user:secret@localhost'"))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining("host must be a name");
        assertThatThrownBy(() -> declare(", max_connections = 0"))
                .hasMessageContaining("max_connections must be from 1");
        assertThatThrownBy(() -> RunningScript.run(folder, "CREATE SINK out WITH (transport = 'tcp');"))
                .hasMessageContaining("the option port is missing");
    }

    private SourceAndSinkFixtureFactory declare(String options) {
        return new SourceAndSinkFixtureFactory(
                new TcpTransport(),
                folder,
                "CREATE STREAM s (id STRING, n BIGINT, sender STRING METADATA) WITH (transport = 'tcp', port = " + port
                        + options + ");");
    }

    private RecordByRecordReader listen(String options) throws Exception {
        return started(declare(options));
    }

    private RecordByRecordReader started(SourceAndSinkFixtureFactory factory) throws Exception {
        RecordByRecordReader stream = factory.open();
        assertThat(stream.next())
                .isEqualTo("! what was sent to 127.0.0.1:" + port + " before s listened there was not received");
        return stream;
    }
}

package weir.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Query;
import weir.kit.StoredDataFolderFixture;
import weir.kit.StoredDataFolderSession;
import weir.kit.Tail;
import weir.kit.Workbench;

/** Goes on from the sources and sinks that version 1.0 stored. Each of the numbers 1 to 10 must count once. */
@Timeout(180)
class ConnectorStateUpgradeTest {
    private final int tcp = RunningScript.freePort();
    private final int http = RunningScript.freePort();
    private final Map<String, String> ports = Map.of("TCP_PORT", "" + tcp, "HTTP_PORT", "" + http);
    private final List<String> hooked = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @Test
    void sourcesGoOnInTheirOpenWindows() throws Exception {
        var storedFolder = new StoredDataFolderFixture("sources");
        if (storedFolder.isToBeStored()) {
            storeSources(storedFolder);
        }
        try (var run = StoredDataFolderSession.resume(storedFolder, at(60), folder.resolve("opened"), ports)) {
            Files.writeString(run.data().resolve("in.csv"), "6\n7\n8\n9\n10\n200\n", StandardOpenOption.APPEND);
            send(json(6, 10) + json(200, 200));
            post(json(200, 200));
            run.push("pushed", 6, 10);
            run.push("pushed", 200, 200);
            for (String source : List.of("followed", "lines", "posted", "pushed", "generated")) {
                assertThat(run.firstRow(source + ".csv")).as(source).isEqualTo("10,55");
            }
            assertThat(run.session().query("figures").status().state()).isEqualTo(Query.State.RUNNING);
        }
    }

    @Test
    void sinksGetTheResultsThatWaitedAndThenTheBacklog() throws Exception {
        var storedFolder = new StoredDataFolderFixture("sinks");
        if (storedFolder.isToBeStored()) {
            storeSinks(storedFolder);
        }
        HttpServer hook = webhook();
        try (var peer = new ServerSocket(0, 1, RunningScript.LOOPBACK)) {
            try (var run = StoredDataFolderSession.resume(
                    storedFolder, RunningScript.BENCH, folder.resolve("opened"), peers(hook, peer.getLocalPort()))) {
                run.finishNumbers();
            }
            try (Socket connection = peer.accept()) {
                assertThat(new String(connection.getInputStream().readAllBytes(), UTF_8).lines())
                        .containsExactly("n", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10");
            }
        } finally {
            hook.stop(0);
        }
        assertThat(String.join("", hooked)).isEqualTo(json(4, 10));
    }

    private void storeSources(StoredDataFolderFixture storedFolder) throws Exception {
        try (var run = StoredDataFolderSession.begin(storedFolder, at(0), folder.resolve("stored"), ports)) {
            run.awaitRead("generated", 1);
            Files.writeString(run.data().resolve("in.csv"), "n\n1\n2\n3\n4\n5\n");
            send(json(1, 5));
            post(json(1, 5));
            run.push("pushed", 1, 5);
            for (String source : List.of("followed", "lines", "posted", "pushed")) {
                run.awaitRead(source, 5);
            }
            run.checkpoint();
            post(json(6, 8));
            post(json(9, 10));
            storedFolder.store(run.data(), Map.of());
        }
    }

    private void storeSinks(StoredDataFolderFixture storedFolder) throws Exception {
        HttpServer hook = webhook();
        // The port is bound and does not listen, so the peer is down and no other program takes its place.
        try (var down = new Socket()) {
            down.bind(new InetSocketAddress(RunningScript.LOOPBACK, 0));
            try (var run = StoredDataFolderSession.begin(
                    storedFolder, RunningScript.BENCH, folder.resolve("stored"), peers(hook, down.getLocalPort()))) {
                run.push("numbers", 1, 3);
                Tail.await(
                        "the webhook had three", () -> String.join("", hooked).equals(json(1, 3)));
                run.checkpoint();
                hook.stop(1);
                run.pileUp();
                storedFolder.store(run.data(), Map.of());
            }
        }
        hooked.clear();
    }

    private static Workbench at(int second) {
        return RunningScript.BENCH.at(
                Clock.fixed(Instant.parse("2030-01-01T00:00:00Z").plusSeconds(second), ZoneOffset.UTC));
    }

    private HttpServer webhook() throws IOException {
        HttpServer hook = HttpServer.create(new InetSocketAddress(RunningScript.LOOPBACK, 0), 0);
        hook.createContext("/", exchange -> {
            hooked.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        hook.start();
        return hook;
    }

    private static Map<String, String> peers(HttpServer hook, int peer) {
        return Map.of("HOOK_URL", "http://127.0.0.1:" + hook.getAddress().getPort(), "PEER_PORT", "" + peer);
    }

    private void send(String lines) throws Exception {
        try (Socket socket = RunningScript.connect(tcp)) {
            RunningScript.send(socket, lines);
        }
    }

    private void post(String lines) throws Exception {
        RunningScript.connect(http).close();
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + http))
                .version(HttpClient.Version.HTTP_1_1)
                .POST(HttpRequest.BodyPublishers.ofString(lines))
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(204);
    }

    private static String json(long first, long last) {
        return LongStream.rangeClosed(first, last)
                .mapToObj(n -> "{\"n\":" + n + "}\n")
                .collect(Collectors.joining());
    }
}

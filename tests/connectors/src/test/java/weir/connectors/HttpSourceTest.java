package weir.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.connectors.RunningScript.connect;
import static weir.connectors.RunningScript.send;

import java.io.ByteArrayInputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.network.http.HttpTransport;

class HttpSourceTest {
    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private static final String ROW = "{\"n\": 1}";

    private final int port = RunningScript.freePort();

    @TempDir
    Path folder;

    @Test
    void aBodyMayBePlainChunkedOrGzipped() throws Exception {
        try (RecordByRecordReader stream = listen(", format = 'csv'")) {
            assertThat(post("n\n1\n2").statusCode()).isEqualTo(204);
            byte[] packed = RunningScript.gzip("n\n3\n");
            BodyPublisher chunks = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(packed));
            assertThat(call(to("/bus/7%20a?key=secret")
                                    .header("Content-Encoding", "gzip")
                                    .expectContinue(true)
                                    .POST(chunks))
                            .statusCode())
                    .isEqualTo(204);
            assertThat(post("m\n4\n").statusCode()).isEqualTo(204);
            assertThat(stream.next(3)).containsExactly("1 /", "2 /", "3 /bus/7 a");
            assertThat(stream.next()).startsWith("? 2 there is no column 'n'");
        }
    }

    @Test
    void strangersAreRefusedAndInterruptNothing() throws Exception {
        try (RecordByRecordReader stream = listen(", token = 'sesame'")) {
            HttpResponse<String> anonymous = post(ROW);
            assertThat(anonymous.statusCode()).isEqualTo(401);
            assertThat(anonymous.headers().firstValue("WWW-Authenticate")).contains("Bearer");
            assertThat(post(ROW, "Authorization", "Bearer sesam").statusCode()).isEqualTo(401);
            assertThat(post(ROW, "Authorization", "Bearer sesame", "Origin", "http://localhost:" + port)
                            .statusCode())
                    .isEqualTo(403);
            HttpResponse<String> get = call(to("/").header("Authorization", "Bearer sesame"));
            assertThat(get.statusCode()).isEqualTo(405);
            assertThat(get.headers().firstValue("Allow")).contains("POST");
            assertThat(answerTo("rows\r\n\r\n")).startsWith("HTTP/1.1 400");
            assertThat(post("{\"n\": 2}", "Authorization", "bearer sesame").statusCode())
                    .isEqualTo(204);
            assertThat(stream.next()).isEqualTo("2 /");
        }
    }

    @Test
    void aBodyThatIsRefusedGivesNoRowButAnInterruption() throws Exception {
        String large = (ROW + "\n").repeat(200);
        try (RecordByRecordReader stream = listen(", max_body = '1 KB'")) {
            assertThat(post(large.repeat(100)).body())
                    .isEqualTo("the body is larger than max_body, which is 1024 bytes; send it in parts\n");
            BodyPublisher chunks = BodyPublishers.fromPublisher(BodyPublishers.ofString(large));
            assertThat(call(to("/").POST(chunks)).statusCode()).isEqualTo(413);
            assertThat(call(to("/").POST(BodyPublishers.ofByteArray(RunningScript.gzip(large))))
                            .statusCode())
                    .isEqualTo(413);
            assertThat(post(ROW, "Content-Encoding", "gzip").statusCode()).isEqualTo(400);
            assertThat(post(ROW, "Content-Encoding", "br").statusCode()).isEqualTo(415);
            assertThat(answerTo("POST / HTTP/1.1\r\nContent-Length: 50\r\n\r\n" + ROW + "\n"))
                    .startsWith("HTTP/1.1 400");
            assertThat(answerTo("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n8\r\n" + ROW + "\r\n"))
                    .startsWith("HTTP/1.1 400");
            assertThat(answerTo("POST / HTTP/1.1\r\n\r\n" + ROW)).startsWith("HTTP/1.1 411");
            assertThat(answerTo("POST / HTTP/1.0\r\nContent-Length: 8\r\n\r\n{\"n\": 2}"))
                    .startsWith("HTTP/1.1 204");
            assertThat(stream.next())
                    .as("successive interruptions are one")
                    .startsWith("! a request from 127.0.0.1 was refused with 413");
            assertThat(stream.next()).isEqualTo("2 /");
        }
    }

    @Test
    void aFullQueueAnswers429UntilItHasRoom() throws Exception {
        try (RecordByRecordReader stream = listen("")) {
            assertThat(post((ROW + "\n").repeat(40_000)).statusCode()).isEqualTo(204);
            HttpResponse<String> full = post("{\"n\": 2}");
            assertThat(full.statusCode()).isEqualTo(429);
            assertThat(full.headers().firstValue("Retry-After")).contains("1");
            assertThat(post(ROW).statusCode()).isEqualTo(429);
            assertThat(stream.next(40_000)).containsOnly("1 /");
            assertThat(post("{\"n\": 3}").statusCode()).isEqualTo(204);
            assertThat(stream.next()).contains("refused with 429");
            assertThat(stream.next()).isEqualTo("3 /");
        }
    }

    @Test
    void aSlowClientHoldsUpNoOther() throws Exception {
        try (RecordByRecordReader stream = listen(", timeout = '5 minutes'");
                Socket inHead = connect(port);
                Socket inBody = connect(port)) {
            send(inHead, "POST / HT");
            send(inBody, "POST /slow HTTP/1.1\r\nContent-Length: 8\r\n\r\n{\"n\"");
            assertThat(post(ROW).statusCode()).isEqualTo(204);
            send(inBody, ": 2}");
            assertThat(stream.next(2)).containsExactly("1 /", "2 /slow");
        }
    }

    @Test
    void connectionsThatShowNoTokenKeepNoSenderOut() throws Exception {
        var strangers = new ArrayList<Socket>();
        List<String> openings = List.of("", "POST / HT", "POST / HTTP/1.1\r\nContent-Length: 8\r\n\r\n{");
        try (RecordByRecordReader stream = listen(", token = 'sesame', max_connections = 1, timeout = '5 minutes'")) {
            for (int count = 0; count < 900; count++) {
                strangers.add(connect(port));
                send(strangers.get(count), openings.get(count % openings.size()));
            }
            assertThat(post(ROW, "Authorization", "Bearer sesame").statusCode()).isEqualTo(204);
            assertThat(stream.next()).isEqualTo("1 /");
        } finally {
            for (Socket stranger : strangers) {
                stranger.close();
            }
        }
    }

    @Test
    void aConnectionThatIsKeptAliveGivesWayToASender() throws Exception {
        try (RecordByRecordReader stream = listen(", max_connections = 1, timeout = '5 minutes'");
                Socket kept = connect(port)) {
            send(kept, "POST /kept HTTP/1.1\r\nContent-Length: 8\r\n\r\n" + ROW);
            assertThat(stream.next()).isEqualTo("1 /kept");
            assertThat(post(ROW).statusCode()).isEqualTo(204);
            assertThat(stream.next()).isEqualTo("1 /");
        }
    }

    @Test
    void aBodyThatNeverComesLosesItsPlace() throws Exception {
        try (RecordByRecordReader stream = listen(", timeout = '1 second'");
                Socket slow = connect(port)) {
            send(slow, "POST / HTTP/1.1\r\nContent-Length: 8\r\n\r\n{");
            assertThat(slow.getInputStream().readAllBytes()).asString().startsWith("HTTP/1.1 408");
            assertThat(stream.next()).contains("refused with 408");
        }
    }

    private RecordByRecordReader listen(String options) throws Exception {
        RecordByRecordReader stream = new SourceAndSinkFixtureFactory(
                        new HttpTransport(),
                        folder,
                        "CREATE STREAM s (n BIGINT, path STRING METADATA) WITH (transport = 'http', port = " + port
                                + options + ");")
                .open();
        assertThat(stream.next()).startsWith("! what was sent to 127.0.0.1:" + port);
        return stream;
    }

    private String answerTo(String request) throws Exception {
        try (Socket socket = connect(port)) {
            send(socket, request);
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    private HttpResponse<String> post(String body, String... headers) throws Exception {
        HttpRequest.Builder request = to("/").POST(BodyPublishers.ofString(body));
        return call(headers.length == 0 ? request : request.headers(headers));
    }

    private static HttpResponse<String> call(HttpRequest.Builder request) throws Exception {
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}

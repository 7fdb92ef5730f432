package weir.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.operator.Loss;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.kit.Tail;

class WebhookTest {
    private static final int HANG_UP = 0;

    private final Queue<Integer> answers = new ConcurrentLinkedQueue<>();
    private final List<String> bodies = new CopyOnWriteArrayList<>();
    private final List<Headers> headers = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @TempDir
    Path folder;

    @BeforeEach
    void startTheWebhook() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "n\n1\n2\n3\n");
        server = HttpServer.create(new InetSocketAddress(RunningScript.LOOPBACK, 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    @AfterEach
    void stopTheWebhook() {
        server.stop(0);
    }

    @Test
    void rowsArePostedWithTheirHeaders() {
        post(", format = 'csv', max_rows = 2, token = 'sesame', 'header.X-Fleet' = 'north'");
        assertThat(bodies).containsExactly("n\n1\n2\n", "n\n3\n");
        assertThat(headers.get(0))
                .containsEntry("Authorization", List.of("Bearer sesame"))
                .containsEntry("X-fleet", List.of("north"))
                .containsEntry("Content-type", List.of("text/csv; charset=utf-8"));
        assertThat(keys()).hasSize(2);
    }

    @Test
    void aPassingFailureIsRetriedUnderTheSameKey() {
        answers.addAll(List.of(503, HANG_UP, 429, 408));
        Outcome outcome = post("");
        assertThat(bodies).hasSize(5).containsOnly("{\"n\":1}\n{\"n\":2}\n{\"n\":3}\n");
        assertThat(keys()).hasSize(1);
        assertThat(outcome.warnings()).first().asString().endsWith("out: " + name() + " answered 503; retrying");
    }

    @Test
    void anotherStatusFailsTheQueryAndKeepsTheSecrets() {
        answers.addAll(List.of(404, 302));
        assertThatThrownBy(() -> post(""))
                .isInstanceOf(RunException.class)
                .hasMessageContaining(name() + " answered 404; check the url")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> post("")).hasMessageContaining("redirects are not followed");
        assertThat(bodies).hasSize(2);
    }

    @Test
    void aLiveQuerySetsARefusedRowAsideAndWaitsOutAnyOtherRefusal() throws Exception {
        answers.addAll(List.of(413, 200, 404, 422, 400, 200));
        try (var script = new RunningScript(folder, liveScript())) {
            script.session.inlet("s").push(List.of(Column.of(Type.BIGINT, List.of(1L, 2L, 3L))));
            script.session.inlet("s").end();
            Tail.await("it ended", () -> script.tail.query().status().state() == Query.State.ENDED);

            assertThat(bodies).containsExactly("1\n2\n3\n", "1\n", "2\n3\n", "2\n3\n", "2\n", "3\n");
            assertThat(script.tail.query().dropped().latest())
                    .extracting(Loss::raw)
                    .containsExactly("2");
            assertThat(script.warnings).anyMatch(warning -> warning.contains("waits for its sink: out: " + name()));
        }
    }

    @Test
    void theKeyOfTheSameRowsOutlastsARestartAndThatOfEqualOnesDiffers() throws Exception {
        answers.addAll(Collections.nCopies(1000, 404));
        Path data = folder.resolve("data");
        try (Session first = RunningScript.BENCH.engine().open(data, Map.of(), warning -> {})) {
            first.prepare(new Script("test.cql", liveScript(), folder)).start();
            first.inlet("s").pushRow(1);
            Tail.await("it was tried", () -> !bodies.isEmpty());
        }
        answers.clear();
        try (Session second = RunningScript.BENCH.engine().open(data, Map.of(), warning -> {})) {
            int tries = bodies.size();
            second.restored().get(0).job().start();
            Tail.await("it was tried again", () -> headers.size() > tries);
            assertThat(keys()).hasSize(1);

            second.inlet("s").pushRow(1);
            Tail.await("an equal row came", () -> headers.size() > tries + 1);
            assertThat(keys()).hasSize(2);
        }
    }

    private String liveScript() {
        return """
                CREATE STREAM s (n BIGINT) WITH (transport = 'push');
                CREATE SINK out WITH (transport = 'http', url = 'http://127.0.0.1:%d/', format = 'csv', header = false);
                INSERT INTO out SELECT n FROM s;
                """.formatted(server.getAddress().getPort());
    }

    @Test
    void wrongOptionsAreRefused() {
        assertThatThrownBy(() -> post(", header.host = 'other'"))
                .hasMessageContaining("header.host is no header that can be set");
        assertThatThrownBy(() -> post(", header.a = 'one\ntwo'"))
                .hasMessageContaining("header.a must be one line of ASCII");
        assertThatThrownBy(() -> post(", port = 1")).hasMessageContaining("the option port is only for a stream");
        assertThatThrownBy(() ->
                        RunningScript.run(folder, "CREATE SINK out WITH (transport = 'http', url = 'hooks/secret');"))
                .isInstanceOfSatisfying(
                        ScriptException.class,
                        refusal -> assertThat(refusal.problems().get(0).message())
                                .isEqualTo("url must start with http:// or https://, and a valid host and port"));
        assertThat(bodies).isEmpty();
    }

    private Outcome post(String options) {
        return RunningScript.run(folder, """
                CREATE STREAM s (n BIGINT) WITH (path = 'in.csv');
                CREATE SINK out WITH (transport = 'http', url = 'http://127.0.0.1:%d/secret'%s);
                INSERT INTO out SELECT n FROM s;
                """.formatted(server.getAddress().getPort(), options));
    }

    private String name() {
        return "the webhook at 127.0.0.1:" + server.getAddress().getPort();
    }

    private Set<String> keys() {
        return headers.stream()
                .map(request -> request.getFirst("Idempotency-Key"))
                .collect(Collectors.toSet());
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            bodies.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            headers.add(exchange.getRequestHeaders());
            int status = Objects.requireNonNullElse(answers.poll(), 200);
            if (status != HANG_UP) {
                exchange.getResponseHeaders().set("Retry-After", "0");
                exchange.sendResponseHeaders(status, -1);
            }
        }
    }
}

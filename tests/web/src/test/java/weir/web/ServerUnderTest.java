package weir.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.kit.Tail;

/** A server on a free port of the loopback. */
final class ServerUnderTest implements AutoCloseable {
    static final String ONTOLOGY = """
        @prefix dq: <urn:weir:dq#> . @prefix : <urn:test#> .
        :sound a dq:Rules ; dq:default 1 ; dq:rules "[tooFast: (?t col:speed ?s) greaterThan(?s, 99) -> (?t :sound 0)]" .""";

    final Path data;
    final URI address;
    final String token;
    private final Path log;
    private final Process process;
    HttpClient client = HttpClient.newHttpClient();

    ServerUnderTest(Path folder, String... options) throws Exception {
        data = folder.resolve("data");
        log = folder.resolve("log");
        ProcessBuilder command =
                InstalledPrograms.command(folder, InstalledPrograms.WEIR, "serve", "--data", data, "--web", 0);
        command.command().addAll(List.of(options));
        command.environment().put("WEIR_KEYSTORE_PASSWORD", "keystore-secret");
        process = command.redirectOutput(log.toFile()).start();
        Tail.await("the server had started", () -> !process.isAlive() || log().contains("serving"));
        Matcher told = Pattern.compile("the console is at (\\S+),").matcher(log());
        assertThat(told.find()).as(log()).isTrue();
        address = URI.create(told.group(1));
        token = Files.readString(data.resolve("run/token")).strip();
    }

    String log() {
        try {
            return Files.readString(log);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void write(String name, String text) throws IOException {
        Files.writeString(data.resolve("deploy").resolve(name), text);
    }

    void append(String name, String text) throws IOException {
        Files.writeString(data.resolve("deploy").resolve(name), text, StandardOpenOption.APPEND);
    }

    HttpRequest.Builder request(String method, String path, String body) {
        return HttpRequest.newBuilder(address.resolve(path))
                .timeout(Duration.ofMinutes(2))
                .method(
                        method,
                        body.isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(body));
    }

    HttpResponse<String> send(HttpRequest.Builder request) {
        try {
            return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(log(), failure);
        }
    }

    HttpResponse<String> ask(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = request(method, path, body).header("Authorization", "Bearer " + token);
        return send(headers.length == 0 ? request : request.headers(headers));
    }

    void run(String script) {
        HttpResponse<String> answer = ask("POST", "/api/scripts", script);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(201);
    }

    JsonNode get(String path) {
        return json(ask("GET", path, ""));
    }

    JsonNode await(String path, Predicate<JsonNode> holds) throws InterruptedException {
        var last = new AtomicReference<JsonNode>();
        Tail.await(path + " gave what was awaited", () -> holds.test(last.updateAndGet(earlier -> get(path))));
        return last.get();
    }

    static JsonNode json(HttpResponse<String> answer) {
        try {
            return new ObjectMapper().readTree(answer.body());
        } catch (IOException failure) {
            throw new AssertionError(answer.body(), failure);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

package weir.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import weir.kit.Tail;

/** The distribution's {@code weir serve} on one data folder, which can be killed and started again. */
final class ServerProcess implements AutoCloseable {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final Path PROGRAM =
            Path.of("../../launcher/felix/target/weir/bin/weir").toAbsolutePath();

    private final Path folder;
    private final int port = InstalledServerExecutables.freePort();
    private Process process;

    ServerProcess(Path folder) throws IOException {
        this.folder = folder;
        Files.createDirectories(folder.resolve("data/deploy"));
    }

    /** It does not wait for the server to be ready. */
    void start() throws IOException {
        var command = new ProcessBuilder(PROGRAM.toString(), "serve", "--data", "data", "--web", "127.0.0.1:" + port)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
        // A killed process leaves its temporary files behind.
        command.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + folder);
        process = command.start();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    void stop() {
        process.destroy();
        process.onExit().join();
    }

    /** Puts a file into the deploy folder in one step. */
    void deploy(String name, String text) throws IOException {
        Files.move(
                Files.writeString(folder.resolve("draft"), text),
                folder.resolve("data/deploy").resolve(name),
                StandardCopyOption.ATOMIC_MOVE);
    }

    /** A missing node while it does not answer. */
    JsonNode get(String path) {
        try {
            var connection = (HttpURLConnection)
                    URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
            connection.setRequestProperty(
                    "Authorization",
                    "Bearer "
                            + Files.readString(folder.resolve("data/run/token")).strip());
            try (var in = connection.getInputStream()) {
                return JSON.readTree(in);
            }
        } catch (IOException notReady) {
            return MissingNode.getInstance();
        }
    }

    void awaitDefined(String name) throws InterruptedException {
        Tail.await(name + " was defined", () -> {
            if (!process.isAlive()) {
                throw new AssertionError("the server has ended");
            }
            return get("/api/overview").path("catalog").findValuesAsText("name").contains(name);
        });
    }

    String log() {
        try {
            return Files.readString(folder.resolve("log"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
    }
}

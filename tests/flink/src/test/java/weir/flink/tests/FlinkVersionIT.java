package weir.flink.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class FlinkVersionIT {
    private static final String SCRIPT =
            "CREATE STREAM s (seq BIGINT) WITH (transport = 'generator', length = '1 minute'); SELECT seq FROM s";

    @TempDir
    Path folder;

    @Test
    void aClusterOfAnotherVersionIsRefused() throws Exception {
        byte[] overview = """
                {"taskmanagers": 1, "slots-total": 1, "slots-available": 1, "jobs-running": 0, "jobs-finished": 0,
                 "jobs-cancelled": 0, "jobs-failed": 0, "flink-version": "2.20.1", "flink-commit": "0"}""".getBytes(UTF_8);
        HttpServer rest = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        rest.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, overview.length);
            exchange.getResponseBody().write(overview);
            exchange.close();
        });
        rest.start();
        String address = "127.0.0.1:" + rest.getAddress().getPort();
        try (var run = new WeirOnFlinkCommand(folder, "run", "-e", SCRIPT, "--engine", "flink", "--cluster", address)) {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.errors())
                    .contains("Flink at " + address + " has version 2.20.1, and Weir works only with Flink 2.2")
                    .hasLineCount(1);
        } finally {
            rest.stop(0);
        }
    }

    @Test
    void librariesOfAnotherVersionAreRefused() throws Exception {
        Path part = Files.createDirectory(folder.resolve("flink"));
        try (Stream<Path> jars = Files.list(WeirOnFlinkCommand.FLINK)) {
            for (Path jar : jars.toList()) {
                Path copy = part.resolve(jar.getFileName());
                if (jar.getFileName().toString().startsWith("flink-runtime-")) {
                    try (FileSystem inside = FileSystems.newFileSystem(Files.copy(jar, copy))) {
                        Path note = inside.getPath(".flink-runtime.version.properties");
                        Files.writeString(
                                note, Files.readString(note).replaceAll("project.version=.*", "project.version=2.3.0"));
                    }
                } else {
                    Files.createSymbolicLink(copy, jar);
                }
            }
        }
        try (var run = new WeirOnFlinkCommand(part, folder, List.of("run", "-e", SCRIPT, "--engine", "flink"))) {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.errors()).contains("has version 2.3.0, and Weir works only with Flink 2.2");
        }
    }
}

package weir.servers;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The machine's programs that these tests run. */
final class InstalledServerExecutables {
    private InstalledServerExecutables() {}

    /** Finds one in some folders or on the PATH. Without it the test is skipped, or fails if CI is true. */
    static Path find(String name, List<Path> folders) {
        Stream<Path> path = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of);
        return Stream.concat(folders.stream(), path)
                .map(folder -> folder.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> absent(name));
    }

    static Path absent(String name) {
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(name + " is not installed, and CI=true forbids skipping its tests");
        }
        System.err.println("SKIPPED: " + name + " is not installed");
        return abort(name + " is not installed");
    }

    static void run(Path folder, List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command + " failed: " + output);
        }
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Makes NAME.crt and NAME.key: a certificate that signs itself, for a subject such as IP:127.0.0.1. */
    static void certify(Path folder, String name, String subject) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(find("openssl", List.of()).toString()));
        command.addAll(
                List.of("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2".split(" ", -1)));
        command.addAll(List.of(
                "-subj",
                "/CN=" + name,
                "-addext",
                "subjectAltName=" + subject,
                "-keyout",
                name + ".key",
                "-out",
                name + ".crt"));
        run(folder, command);
    }
}

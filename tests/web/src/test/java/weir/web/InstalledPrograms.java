package weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The built Weir, and the machine's programs. */
final class InstalledPrograms {
    static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    static final Path WEIR = ROOT.resolve("launcher/felix/target/weir/bin/weir");
    static final boolean AS_ROOT = "root".equals(System.getProperty("user.name"));

    record ProgramResult(int status, String output) {}

    private InstalledPrograms() {}

    /** Without it on the PATH the test is skipped, or fails if CI is true. */
    static Path find(String name) {
        Optional<Path> found = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        assertThat(found.isPresent() || !"true".equals(System.getenv("CI")))
                .as(name + " is installed")
                .isTrue();
        return found.orElseGet(() -> abort(name + " is not installed"));
    }

    static ProcessBuilder command(Path folder, Object... words) {
        var command = new ProcessBuilder(Stream.of(words).map(String::valueOf).toArray(String[]::new))
                .directory(folder.toFile())
                .redirectErrorStream(true);
        command.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        return command;
    }

    static ProgramResult run(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new ProgramResult(process.waitFor(), output);
    }

    static String succeed(ProcessBuilder command) throws IOException, InterruptedException {
        ProgramResult result = run(command);
        assertThat(result.status).as(result.output).isZero();
        return result.output;
    }
}

package weir.kafka.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The distribution's {@code bin/weir} on one data folder, which can be killed and started again. */
final class KillableWeirProcess implements AutoCloseable {
    private static final Path PROGRAM =
            Path.of("../../launcher/felix/target/weir/bin/weir").toAbsolutePath();
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    final Path data;
    private final Path log;
    private final ProcessBuilder command = new ProcessBuilder(PROGRAM.toString());
    private Process process;

    KillableWeirProcess(Path data, Map<String, String> environment, String... arguments) throws IOException {
        this.data = Files.createDirectories(data);
        log = data.resolveSibling(data.getFileName() + ".log");
        command.command().addAll(List.of(arguments));
        command.command().addAll(List.of("--data", data.toString()));
        command.environment().putAll(environment);
        // A killed process leaves its temporary files behind.
        command.environment()
                .put(
                        "JAVA_OPTS",
                        environment.getOrDefault("JAVA_OPTS", "") + " -XX:TieredStopAtLevel=1 -Djava.io.tmpdir="
                                + data.getParent());
        command.redirectErrorStream(true).redirectOutput(log.toFile());
    }

    void start() throws IOException {
        process = command.start();
    }

    void kill() throws InterruptedException {
        assertThat(process.isAlive()).as(this::log).isTrue();
        process.destroyForcibly().waitFor();
    }

    int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as(this::log)
                .isTrue();
        return process.exitValue();
    }

    /** What it has said since its last start. */
    String log() {
        try {
            return Files.readString(log);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The oldest first. */
    List<Path> checkpoints() throws IOException {
        if (!Files.exists(data.resolve("checkpoints"))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(data.resolve("checkpoints"))) {
            return files.filter(file -> file.toString().endsWith(".checkpoint"))
                    .sorted()
                    .toList();
        }
    }

    long lastCheckpoint() throws IOException {
        return checkpoints().stream()
                .mapToLong(file -> Long.parseLong(file.getFileName().toString().replaceAll("\\D", "")))
                .max()
                .orElse(0);
    }

    /** The whole lines of a result, without the header. */
    List<String> rows(String sink) throws IOException {
        Path file = data.resolve(sink + ".csv");
        String text = Files.exists(file) ? Files.readString(file) : "";
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().skip(1).toList();
    }

    void await(String what, Callable<Boolean> condition) throws Exception {
        await(what, condition, Duration.ofMillis(100));
    }

    void await(String what, Callable<Boolean> condition, Duration pause) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            if (!process.isAlive() || System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("it never came about that " + what + ". The log is\n" + log());
            }
            LockSupport.parkNanos(pause.toNanos());
        }
    }

    @Override
    public void close() throws InterruptedException {
        if (process != null) {
            process.destroyForcibly().waitFor();
        }
    }
}

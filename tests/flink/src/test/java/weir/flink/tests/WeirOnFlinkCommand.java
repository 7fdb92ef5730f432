package weir.flink.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** One run of the distribution's {@code bin/weir}, which finds the Flink part where the build has put it. */
final class WeirOnFlinkCommand implements AutoCloseable {
    static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    static final Path FLINK = ROOT.resolve("launcher/flink/target/flink");
    static final String PLUG_IN =
            ROOT.resolve("examples/plug-in/target/shifts.jar").toString();

    private final Path out;
    private final Path err;
    private final Process process;

    WeirOnFlinkCommand(Path folder, Object... arguments) throws IOException {
        this(FLINK, folder, List.of(arguments));
    }

    WeirOnFlinkCommand(Path flink, Path folder, List<Object> arguments) throws IOException {
        this(flink, folder, arguments, false);
    }

    /** As with {@code | head}, nobody reads what it prints. */
    static WeirOnFlinkCommand unread(Path folder, Object... arguments) throws IOException {
        var command = new WeirOnFlinkCommand(FLINK, folder, List.of(arguments), true);
        command.process.getInputStream().close();
        return command;
    }

    private WeirOnFlinkCommand(Path flink, Path folder, List<Object> arguments, boolean piped) throws IOException {
        out = Files.createTempFile(folder, "out", ".log");
        err = Files.createTempFile(folder, "err", ".log");
        var builder = new ProcessBuilder(
                ROOT.resolve("launcher/felix/target/weir/bin/weir").toString());
        arguments.forEach(argument -> builder.command().add(argument.toString()));
        builder.environment().put("WEIR_FLINK", flink.toString());
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + folder);
        process = builder.directory(folder.toFile())
                .redirectOutput(piped ? ProcessBuilder.Redirect.PIPE : ProcessBuilder.Redirect.to(out.toFile()))
                .redirectError(err.toFile())
                .start();
    }

    int status() throws InterruptedException {
        assertThat(process.waitFor(3, TimeUnit.MINUTES)).as(this::errors).isTrue();
        return process.exitValue();
    }

    /** Its standard output, once it has ended well. */
    List<String> lines() throws IOException, InterruptedException {
        assertThat(status()).as(this::errors).isZero();
        return Files.readAllLines(out);
    }

    /** The whole lines that it has printed so far. */
    List<String> printed() throws IOException {
        String text = Files.readString(out);
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    }

    String errors() {
        try {
            return Files.readString(err);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Does what Ctrl-C does. */
    void interrupt() throws InterruptedException {
        process.destroy();
        status();
    }

    void await(String what, Callable<Boolean> condition) throws Exception {
        for (long start = System.nanoTime(); !condition.call(); Thread.sleep(200)) {
            assertThat(process.isAlive() && System.nanoTime() - start < TimeUnit.MINUTES.toNanos(3))
                    .as(() -> "it never came about that " + what + ". It said\n" + errors())
                    .isTrue();
        }
    }

    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }
}

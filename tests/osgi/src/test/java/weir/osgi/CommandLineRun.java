package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A call of the distribution's {@code bin/weir} in the folder of the test data, with what came of it. */
record CommandLineRun(int status, String out, String err) {
    private static final long PATIENCE_SECONDS = 120;

    static CommandLineRun of(String... arguments) throws IOException, InterruptedException {
        return of(command(arguments), "");
    }

    static ProcessBuilder command(String... arguments) {
        var command =
                new ProcessBuilder(BuildPaths.DISTRIBUTION.resolve("bin/weir").toString());
        command.command().addAll(List.of(arguments));
        command.environment().keySet().removeAll(List.of("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        return command.directory(BuildPaths.DATA.toFile());
    }

    /** Whatever the outcome, it asserts that no stack trace was shown. */
    static CommandLineRun of(ProcessBuilder command, String input) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(Path.of("target"), "call-");
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process = command.redirectInput(
                        Files.writeString(folder.resolve("in"), input).toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS))
                    .as("it ended")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        var call = new CommandLineRun(process.exitValue(), Files.readString(out), Files.readString(err));
        assertThat(call.err).doesNotContain("\tat ");
        return call;
    }

    /** Asserts that it failed with a status, printed no result, and said each of some things. */
    void assertFailed(int expectedStatus, String... messages) {
        assertThat(err).contains(messages);
        assertThat(status).as(err).isEqualTo(expectedStatus);
        assertThat(out).isEmpty();
    }
}

package weir.benchmark.breadth;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import weir.benchmark.workload.ScratchFolders;

/** One run of one line, in a folder of its own. Closing it ends the processes that it started. */
final class FeatureBenchmarkCaseRun implements AutoCloseable {
    static final String SLACK = "SLACK 5 SECONDS";

    /**
     * What all runs share.
     *
     * @param servers the address of each outside server that is at hand, by its transport
     */
    record BreadthSetup(Path distribution, Map<String, String> servers, Duration timeout) {}

    final BreadthSetup setup;
    final BenchmarkReadingFiles files;
    final String statements;
    final long expectedRows;
    final Path folder;

    private final List<Process> processes = new ArrayList<>();
    private long startedAt;
    private long stoppedAt;

    FeatureBenchmarkCaseRun(BreadthSetup setup, BenchmarkReadingFiles files, String statements, long expectedRows)
            throws IOException {
        this.setup = setup;
        this.files = files;
        BenchmarkInputShape shape = files.readings().shape();
        this.statements = statements
                .replace("${PERIOD}", shape == BenchmarkInputShape.SKEW ? "period" : shape.periodOf(0) + " ms")
                .replace("'readings.ttl'", "'" + files.folder().resolve("readings.ttl") + "'");
        this.expectedRows = expectedRows;
        folder = Files.createTempDirectory(files.folder(), "run-");
    }

    /** The line's script, on a stream with these options. */
    String script(String options) {
        return files.declarations(SLACK + " WITH (" + options + ")") + statements;
    }

    /** The line's script on the CSV file. */
    String script() throws IOException {
        return script("path = '" + files.file(BenchmarkReadingFiles.CSV) + "'");
    }

    /** The line's query on the CSV file, into a sink with these options. */
    String scriptInto(String options) throws IOException {
        return copy(BenchmarkReadingFiles.CSV, options, statements);
    }

    String copy(String file, String sinkOptions, String query) throws IOException {
        return files.declarations(SLACK + " WITH (path = '" + files.file(file) + "')") + "CREATE SINK out WITH ("
                + sinkOptions + "); INSERT INTO out " + query;
    }

    ProcessBuilder weir(String... arguments) {
        var builder =
                new ProcessBuilder(setup.distribution().resolve("bin/weir").toString());
        builder.command().addAll(List.of(arguments));
        return builder;
    }

    /** Starts the clock, and a process that is ended at the time limit. */
    Process start(ProcessBuilder builder) throws IOException {
        startedAt = System.nanoTime();
        stoppedAt = 0;
        return startBeside(builder);
    }

    Process startBeside(ProcessBuilder builder) throws IOException {
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = builder.directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("errors").toFile()))
                .start();
        processes.add(process);
        CompletableFuture.delayedExecutor(setup.timeout().toSeconds(), TimeUnit.SECONDS)
                .execute(process::destroyForcibly);
        return process;
    }

    /** Runs a process to its end, which stops the clock, and gives the rows that it printed after a header. */
    long finish(Process process) throws IOException, InterruptedException {
        long lines = countLines(process.getInputStream(), Long.MAX_VALUE);
        if (process.waitFor() != 0) {
            throw new IOException("its status was " + process.exitValue());
        }
        stopClock();
        return lines - 1;
    }

    /** Stops the clock once a live query has printed the expected rows, and gives those that it has printed when it is then ended. */
    long awaitRows(Process process) throws IOException {
        long lines = countLines(process.getInputStream(), expectedRows + 1);
        stopClock();
        process.toHandle().destroy();
        return lines + countLines(process.getInputStream(), Long.MAX_VALUE) - 1;
    }

    void stopClock() {
        stoppedAt = System.nanoTime();
    }

    double seconds() {
        return (stoppedAt - startedAt) / 1e9;
    }

    /** What its processes wrote to standard error. */
    String errors() throws IOException {
        Path errors = folder.resolve("errors");
        return Files.exists(errors) ? Files.readString(errors).strip() : "";
    }

    /** Reads until the end, or until there are enough. A line that starts as only a retraction does takes one back. */
    static long countLines(InputStream in, long enough) throws IOException {
        var buffer = new byte[1 << 16];
        long lines = 0;
        byte previous = '\n';
        for (int length; lines < enough && (length = in.read(buffer)) >= 0; ) {
            for (int index = 0; index < length; index++) {
                if (previous == '\n' && buffer[index] == 'r') {
                    lines -= 2;
                }
                previous = buffer[index];
                lines += previous == '\n' ? 1 : 0;
            }
        }
        return lines;
    }

    @Override
    public void close() throws IOException {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        ScratchFolders.delete(folder);
    }
}

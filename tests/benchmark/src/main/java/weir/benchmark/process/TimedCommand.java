package weir.benchmark.process;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A command, and what each run of it took. Its memory is read by GNU time. */
final class TimedCommand {
    /** Seconds until the process ended. */
    final List<Double> seconds = new ArrayList<>();

    /** Seconds until it printed the line after its header. */
    final List<Double> untilFirstRow = new ArrayList<>();

    final List<Double> processorSeconds = new ArrayList<>();
    final List<Double> peakBytes = new ArrayList<>();
    final String title;

    private final List<String> command;

    TimedCommand(String title, String... command) {
        this.title = title;
        this.command = List.of(command);
    }

    static String weir() {
        return Path.of(System.getProperty("weir.home"), "bin", "weir").toString();
    }

    /** Gives the lines that it printed after its header. */
    List<String> run() throws IOException, InterruptedException {
        Path usage = Files.createTempFile("weir-benchmark-", ".txt");
        Path errors = Files.createTempFile("weir-benchmark-", ".txt");
        try {
            var timed = new ArrayList<>(List.of("time", "-f", "%U %S %M", "-o", usage.toString()));
            timed.addAll(command);
            var builder = new ProcessBuilder(timed).redirectError(errors.toFile());
            builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
            long start = System.nanoTime();
            Process process = builder.start();
            process.getOutputStream().close();
            var output = new ByteArrayOutputStream();
            try (InputStream in = process.getInputStream()) {
                copyLine(in, OutputStream.nullOutputStream());
                copyLine(in, output);
                untilFirstRow.add((System.nanoTime() - start) / 1e9);
                in.transferTo(output);
            }
            if (process.waitFor() != 0) {
                throw new IOException(title + " failed: " + Files.readString(errors));
            }
            seconds.add((System.nanoTime() - start) / 1e9);
            String[] used = Files.readString(usage).strip().split(" ", -1);
            processorSeconds.add(Double.parseDouble(used[0]) + Double.parseDouble(used[1]));
            peakBytes.add(Double.parseDouble(used[2]) * 1024);
            return output.toString(StandardCharsets.UTF_8).lines().toList();
        } finally {
            Files.delete(usage);
            Files.delete(errors);
        }
    }

    /** Runs it and keeps no figure, so that caches are filled. */
    void rehearse() throws IOException, InterruptedException {
        new TimedCommand(title, command.toArray(String[]::new)).run();
    }

    private static void copyLine(InputStream in, OutputStream out) throws IOException {
        for (int next = in.read(); next >= 0; next = next == '\n' ? -1 : in.read()) {
            out.write(next);
        }
    }
}

package weir.benchmark.process;

import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.api.syntax.CqlQuoting;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.ScratchFolders;

/** Fills a materialized view in a server of its own, and looks up rows by key over HTTP, one request at a time. */
@Command(name = "tests/benchmark/run view", showDefaultValues = true, sortOptions = false)
public final class ViewLookupBenchmark implements Callable<Integer> {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    @Option(names = "--meters", description = "How many meters report.")
    int meters = 100_000;

    @Option(names = "--hours", description = "For how many hours. The view has a row for each meter and hour.")
    int hours = 100;

    @Option(names = "--requests", description = "How many are timed of each kind, after as many for warming up.")
    int requests = 2000;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Random random = new Random(1);

    private record Server(URI address, String token) {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ViewLookupBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("weir-benchmark-");
        writeReadings(folder.resolve("readings.csv"));
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("weir.home"), "bin", "weir").toString(),
                        "serve",
                        "--data",
                        folder.resolve("data").toString(),
                        "--web",
                        "0")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        try {
            measure(awaitServer(process, folder), folder);
            return 0;
        } finally {
            process.destroyForcibly().waitFor();
            ScratchFolders.delete(folder);
        }
    }

    private void measure(Server server, Path folder) throws IOException, InterruptedException {
        long start = System.nanoTime();
        post(server, "api/scripts", """
                CREATE STREAM readings (ts TIMESTAMP, meter STRING, kwh BIGINT) ORDER BY ts SLACK 0 SECONDS
                  WITH (path = %s, follow = true);
                CREATE MATERIALIZED VIEW hourly AS
                  SELECT window_start, meter, SUM(kwh) AS kwh FROM readings [TUMBLE 1 HOUR] GROUP BY meter;""".formatted(
                        CqlQuoting.text(folder.resolve("readings.csv").toString())));
        while (!isRight(lookUp(server, meters - 1, hours - 1), meters - 1, hours - 1)) {
            Thread.sleep(500);
        }
        System.out.printf(
                "%,d rows, stored in %.0f s. %s%n%n%s",
                (long) meters * hours,
                (System.nanoTime() - start) / 1e9,
                MarkdownTable.machine(),
                MarkdownTable.header(List.of("look-up", "median, ms", "99th percentile, ms")));
        for (boolean oneHour : List.of(true, false)) {
            var unused = time(server, oneHour);
            double[] millis = time(server, oneHour);
            System.out.print(MarkdownTable.row(List.of(
                    oneHour ? "one meter and hour" : "all hours of one meter",
                    "%.1f".formatted(millis[requests / 2]),
                    "%.1f".formatted(millis[requests * 99 / 100]))));
        }
    }

    /** Sorted. */
    private double[] time(Server server, boolean oneHour) throws IOException, InterruptedException {
        var millis = new double[requests];
        for (int request = 0; request < requests; request++) {
            int meter = random.nextInt(meters);
            int hour = random.nextInt(hours);
            long start = System.nanoTime();
            String answer = lookUp(server, meter, oneHour ? hour : null);
            millis[request] = (System.nanoTime() - start) / 1e6;
            if (!isRight(answer, meter, hour) || answer.lines().count() != 1 + (oneHour ? 1 : hours)) {
                throw new IllegalStateException("a wrong answer for the meter " + meter + ": " + answer);
            }
        }
        Arrays.sort(millis);
        return millis;
    }

    private String lookUp(Server server, int meter, @Nullable Integer hour) throws IOException, InterruptedException {
        return post(
                server,
                "api/select?format=csv",
                "SELECT * FROM hourly WHERE meter = 'm" + meter + "'"
                        + (hour == null ? "" : " AND window_start = TIMESTAMP '" + timeOf(hour) + "'"));
    }

    private String post(Server server, String path, String body) throws IOException, InterruptedException {
        HttpResponse<String> answer = client.send(
                HttpRequest.newBuilder(server.address.resolve(path))
                        .header("Authorization", "Bearer " + server.token)
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() >= 300) {
            throw new IOException(answer.body());
        }
        return answer.body();
    }

    private static boolean isRight(String answer, int meter, int hour) {
        return answer.contains(lineOf(timeOf(hour).toString(), meter, hour));
    }

    /** A last row closes the last hour. */
    private void writeReadings(Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("ts,meter,kwh\n");
            for (int hour = 0; hour <= hours; hour++) {
                String time = timeOf(hour).toString();
                for (int meter = 0; meter < (hour < hours ? meters : 1); meter++) {
                    out.write(lineOf(time, meter, hour));
                }
            }
        }
    }

    private static String lineOf(String time, int meter, int hour) {
        return time + ",m" + meter + "," + (31L * meter + hour) % 1000 + "\n";
    }

    private static Instant timeOf(int hour) {
        return START.plus(Duration.ofHours(hour));
    }

    private static Server awaitServer(Process process, Path folder) throws IOException, InterruptedException {
        while (process.isAlive()) {
            String log = Files.readString(folder.resolve("log"));
            Matcher told = Pattern.compile("the console is at (\\S+),").matcher(log);
            if (log.contains("serving") && told.find()) {
                return new Server(
                        URI.create(told.group(1)),
                        Files.readString(folder.resolve("data/run/token")).strip());
            }
            Thread.sleep(100);
        }
        throw new IOException("the server has not started: " + Files.readString(folder.resolve("log")));
    }
}

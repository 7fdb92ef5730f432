package weir.benchmark.process;

import static java.util.Objects.requireNonNull;
import static weir.benchmark.process.GeneratedMeterReadings.HEADER;
import static weir.benchmark.process.GeneratedMeterReadings.gzipped;
import static weir.benchmark.process.GeneratedMeterReadings.readings;
import static weir.benchmark.process.GeneratedMeterReadings.write;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.api.data.LongColumn;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.syntax.Script;
import weir.benchmark.engines.WeirBenchmarkDriver;
import weir.benchmark.process.GeneratedMeterReadings.Message;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.ScratchFolders;
import weir.launcher.felix.EmbeddedWeir;

/** What the kept history of meters that report each minute costs each transport and the disk, and how fast it is read. */
@Command(name = "tests/benchmark/run history", showDefaultValues = true, sortOptions = false)
public final class HistoryBenchmark implements Callable<Integer> {
    private static final int QUEUE_IS_FULL = 429;
    private static final String COLUMNS = "(ts TIMESTAMP, meter STRING, kwh DOUBLE) ORDER BY ts SLACK 0 SECONDS";

    /** Nothing shows that a stream has subscribed. */
    private static final long SUBSCRIBING_MILLIS = 2000;

    @Option(names = "--meters", description = "How many meters report each minute.")
    int meters = 100_000;

    @Option(names = "--minutes", description = "For how long.")
    int minutes = 60;

    @Option(
            names = "--transports",
            split = ",",
            paramLabel = "NAME",
            description = "Any of push, tcp, http, file, kafka and mqtt.")
    List<String> transports = List.of("push", "tcp", "http", "file");

    @Option(
            names = "--kafka",
            paramLabel = "HOST:PORT",
            description = "A broker that makes topics on demand. Each run leaves one.")
    String kafka = "localhost:9092";

    @Option(names = "--mqtt", paramLabel = "URL", description = "A broker that drops no queued message.")
    String mqtt = "tcp://localhost:1883";

    @Option(names = "--rounds", description = "How many runs each figure gets, after one for warming up.")
    int rounds = 3;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @FunctionalInterface
    private interface Measurement {
        void of(Session session, Path folder, double seconds) throws IOException, InterruptedException;
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new HistoryBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Message> fleet = readings(meters, minutes);
        double rows = (double) meters * minutes;
        try (var weir = EmbeddedWeir.start()) {
            System.out.printf(
                    "%,.0f rows. Millions a second: median (least–most). %s%n%n", rows, MarkdownTable.machine());
            System.out.print(MarkdownTable.header(List.of("transport", "keep = 'none'", "keep = '30 days'", "cost")));
            for (String transport : transports) {
                Map<String, List<Double>> rates = Map.of("none", new ArrayList<>(), "30 days", new ArrayList<>());
                for (int round = 0; round <= rounds; round++) {
                    for (var keep : rates.entrySet()) {
                        List<Double> into = round == 0 ? new ArrayList<>() : keep.getValue();
                        feed(
                                weir.engine(),
                                transport,
                                keep.getKey(),
                                fleet,
                                (session, folder, seconds) -> into.add(rows / seconds));
                    }
                }
                List<Double> bare = requireNonNull(rates.get("none"));
                List<Double> kept = requireNonNull(rates.get("30 days"));
                System.out.print(MarkdownTable.row(List.of(
                        transport,
                        MarkdownTable.spread(bare, 1e6),
                        MarkdownTable.spread(kept, 1e6),
                        Math.round(100 * (1 - MarkdownTable.median(kept) / MarkdownTable.median(bare))) + "%")));
            }
            feed(weir.engine(), "push", "30 days", fleet, (session, folder, seconds) -> {
                System.out.printf(
                        "%nBytes a row: %.2f kept, %.2f as gzipped CSV.%n",
                        (double) historyBytes(folder) / rows, (double) gzipped(fleet) / rows);
                List<Double> rates = time(session, "", (long) rows).stream()
                        .map(each -> rows / each)
                        .toList();
                System.out.printf("Replay: %s million rows a second.%n", MarkdownTable.spread(rates, 1e6));
            });
            int few = Math.max(1, (int) (rows / TimeUnit.DAYS.toMinutes(30)));
            int month = (int) TimeUnit.DAYS.toMinutes(30);
            feed(
                    weir.engine(),
                    "push",
                    "30 days",
                    readings(few, month),
                    (session, folder, seconds) -> System.out.printf(
                            "Of 30 days of %,d meters, in ms: all %s, one hour %s.%n",
                            few,
                            MarkdownTable.spread(time(session, "", (long) few * month), 1e-3),
                            MarkdownTable.spread(
                                    time(
                                            session,
                                            "WHERE ts >= TIMESTAMP '2026-01-15 12:00' AND ts < TIMESTAMP '2026-01-15 13:00'",
                                            few * 60L),
                                    1e-3)));
        }
        return 0;
    }

    /** It is timed until a checkpoint holds the last row. */
    private void feed(Engine engine, String transport, String keep, List<Message> messages, Measurement then)
            throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("weir-benchmark-");
        int port = freePort();
        if (List.of("file", "kafka", "mqtt").contains(transport)) {
            write(messages, Files.newOutputStream(folder.resolve("readings.csv")));
        }
        String topic = "weir_history_" + UUID.randomUUID();
        String options = switch (transport) {
            case "push" -> "transport = 'push'";
            case "file" -> "path = 'readings.csv', follow = true";
            case "kafka" -> "transport = 'kafka', servers = '%s', topic = '%s'".formatted(kafka, topic);
            case "mqtt" -> "transport = 'mqtt', url = '%s', topic = '%s'".formatted(mqtt, topic);
            default -> "transport = '%s', port = %d, format = 'csv'".formatted(transport, port);
        };
        if (transport.equals("kafka")) {
            publish(engine, folder, options);
        }
        Consumer<String> warnings = System.err::println;
        try (Session session = engine.open(folder, Map.of(), warnings)) {
            Job job = session.prepare(new Script("history.cql", """
                    CREATE STREAM readings %s WITH (%s, keep = '%s');
                    SELECT meter, SUM(kwh) FROM readings [TUMBLE 1 HOUR] GROUP BY meter;""".formatted(COLUMNS, options, keep), folder));
            long start = System.nanoTime();
            job.start();
            if (transport.equals("mqtt")) {
                Thread.sleep(SUBSCRIBING_MILLIS);
                start = System.nanoTime();
                publish(engine, folder, options);
            }
            send(transport, messages, session, port);
            long rows = messages.stream()
                    .mapToLong(message -> message.columns().get(0).size())
                    .sum();
            while (session.intakes().get(0).read() < rows) {
                Thread.sleep(1);
            }
            session.prepare(new Script("checkpoint.cql", "", folder));
            then.of(session, folder, (double) (System.nanoTime() - start) / 1e9);
        } finally {
            ScratchFolders.delete(folder);
        }
    }

    /** Another session copies the folder's readings to a broker, one in each message. */
    private static void publish(Engine engine, Path folder, String options) throws InterruptedException {
        try (Session sender = engine.open(Map.of(), WeirBenchmarkDriver::warn)) {
            Job job = sender.prepare(new Script("publish.cql", """
                    CREATE STREAM readings %s WITH (path = 'readings.csv');
                    CREATE SINK broker WITH (%s);
                    INSERT INTO broker SELECT * FROM readings;""".formatted(COLUMNS, options), folder));
            job.start();
            job.await();
        }
    }

    private void send(String transport, List<Message> messages, Session session, int port)
            throws IOException, InterruptedException {
        if (transport.equals("tcp")) {
            write(messages, new Socket(InetAddress.getLoopbackAddress(), port).getOutputStream());
        }
        for (Message message : messages) {
            if (transport.equals("push")) {
                session.inlet("readings").push(message.columns());
            } else if (transport.equals("http")) {
                HttpRequest post = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port))
                        .POST(HttpRequest.BodyPublishers.ofString(HEADER + message.lines()))
                        .build();
                int status;
                while ((status = client.send(post, HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        == QUEUE_IS_FULL) {
                    Thread.sleep(1);
                }
                if (status / 100 != 2) {
                    throw new IOException("a POST was refused with " + status);
                }
            }
        }
    }

    /** The seconds that a sum over the history takes, in each round. */
    private List<Double> time(Session session, String where, long expected) throws InterruptedException {
        var seconds = new ArrayList<Double>();
        for (int round = 0; round <= rounds; round++) {
            var count = new AtomicLong();
            long start = System.nanoTime();
            Job job = session.prepare(new Script(
                    "replay.cql", "SELECT COUNT(meter), SUM(kwh) FROM HISTORY(readings) " + where, Path.of("")));
            job.queries().get(0).subscribe(rows -> count.set(((LongColumn) rows.column(0)).get(0)));
            job.start();
            job.await();
            seconds.add((double) (System.nanoTime() - start) / 1e9);
            if (count.get() != expected) {
                throw new IllegalStateException(count + " rows were kept of " + expected);
            }
        }
        return seconds.subList(1, seconds.size());
    }

    private static long historyBytes(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".history"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    private static int freePort() throws IOException {
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}

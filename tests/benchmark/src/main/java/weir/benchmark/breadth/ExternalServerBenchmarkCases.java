package weir.benchmark.breadth;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/**
 * The routes through an outside server. Another Weir puts the readings there, or counts the results. Each run makes a
 * table or a topic with a new name, and leaves it.
 */
final class ExternalServerBenchmarkCases {
    /** The line cannot run, and that is no failure. */
    static final class NoServerException extends IOException {
        private static final long serialVersionUID = 1;

        NoServerException(String transport) {
            super("needs --server " + transport + "=ADDRESS");
        }
    }

    private static final String EVERYTHING = "SELECT * FROM readings";

    private ExternalServerBenchmarkCases() {}

    static long readJdbc(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        String table = options(run, "jdbc", "url", "table");
        fill(run, BenchmarkReadingFiles.CSV, table);
        return run.finish(run.start(run.weir("run", "-e", run.script(table))));
    }

    static long writeJdbc(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        String table = options(run, "jdbc", "url", "table");
        run.finish(run.start(run.weir("run", "-e", run.scriptInto(table))));
        String count = "CREATE TABLE written (site STRING) WITH (" + table + "); SELECT COUNT(*) FROM written";
        byte[] printed =
                run.startBeside(run.weir("run", "-e", count)).getInputStream().readAllBytes();
        return new String(printed, StandardCharsets.UTF_8)
                .lines()
                .skip(1)
                .mapToLong(Long::parseLong)
                .sum();
    }

    static long readKafka(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        String topic = options(run, "kafka", "servers", "topic");
        fill(run, BenchmarkReadingFiles.LIVE_CSV, topic);
        return run.awaitRows(run.start(run.weir("run", "-e", run.script(topic))));
    }

    static long writeKafka(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        String topic = options(run, "kafka", "servers", "topic");
        run.finish(run.start(run.weir("run", "-e", run.scriptInto(topic))));
        String all = "CREATE STREAM written (site STRING) WITH (" + topic + "); SELECT site FROM written";
        Process reader = run.startBeside(run.weir("run", "-e", all));
        return FeatureBenchmarkCaseRun.countLines(reader.getInputStream(), run.expectedRows + 1) - 1;
    }

    /** A broker keeps few messages, so one Weir publishes them while the other reads, and the time is that of both. */
    static long throughMqtt(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException {
        String topic = options(run, "mqtt", "url", "topic");
        String publishing = run.copy(BenchmarkReadingFiles.LIVE_CSV, topic, EVERYTHING);
        Process reader = run.startBeside(run.weir("run", "-e", run.script(topic)));
        // Nothing shows that it has subscribed. If it has not, rows are missing, and the line gets no figure.
        Thread.sleep(5_000);
        run.start(run.weir("run", "-e", publishing));
        return run.awaitRows(reader);
    }

    private static void fill(FeatureBenchmarkCaseRun run, String file, String options)
            throws IOException, InterruptedException {
        run.finish(run.startBeside(run.weir("run", "-e", run.copy(file, options, EVERYTHING))));
    }

    private static String options(
            FeatureBenchmarkCaseRun run, String transport, String addressOption, String nameOption)
            throws NoServerException {
        String address = run.setup.servers().get(transport);
        if (address == null) {
            throw new NoServerException(transport);
        }
        String name = "weir_breadth_" + UUID.randomUUID().toString().replace("-", "");
        return "transport = '%s', %s = '%s', %s = '%s'".formatted(transport, addressOption, address, nameOption, name);
    }
}

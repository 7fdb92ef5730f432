package weir.benchmark.process;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.ScratchFolders;

/** Queries with far more keys than fit in the heap, each as a process with default settings, from a file into a file. */
@Command(name = "tests/benchmark/run keys", showDefaultValues = true, sortOptions = false)
public final class LargeStateBenchmark implements Callable<Integer> {
    /** It is prime, so the first rows have each key once, in no order. */
    private static final long SCATTER = 15_485_863;

    /** One key in so many has a second row, after all the first ones. */
    private static final int REPEATED = 10;

    private static final int ROWS_PER_MILLISECOND = 1000;

    /** Each gives a key, a number of rows and a sum of values. No window or row is let go before the input ends. */
    enum TrialQuery {
        WHOLE("SELECT k, COUNT(*) AS n, SUM(v) AS total FROM s GROUP BY k"),
        WINDOW("SELECT k, COUNT(*) AS n, SUM(v) AS total FROM s [TUMBLE 1 DAY] GROUP BY k"),
        SESSION("SELECT k, COUNT(*) AS n, SUM(v) AS total FROM s [PARTITION BY k SESSION 1 DAY] GROUP BY k"),
        JOIN("SELECT a.k, 1 AS n, b.v AS total FROM s [TUMBLE 1 DAY] AS a JOIN s [TUMBLE 1 DAY] AS b ON a.k = b.k"),
        INTERVAL("SELECT a.k, 1 AS n, b.v AS total FROM s AS a JOIN s AS b"
                + " ON a.k = b.k AND b.ts BETWEEN a.ts - INTERVAL '1' DAY AND a.ts + INTERVAL '1' DAY");

        final String select;

        TrialQuery(String select) {
            this.select = select;
        }
    }

    /** The sums are weighted by key, so that no result can stand in for another's. They may wrap around. */
    private record Totals(long results, long rows, long values) {
        static final Totals NONE = new Totals(0, 0, 0);

        Totals plus(long moreResults, long key, long count, long sum) {
            long weight = (key + 1) * (key + 1);
            return new Totals(results + moreResults, rows + weight * count, values + weight * sum);
        }
    }

    @Option(names = "--keys", description = "How many different keys there are.")
    long keys = 50_000_000;

    @Option(names = "--heap", description = "Java's heap.")
    String heap = "512m";

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting, such as max_state=25MB.")
    List<String> settings = new ArrayList<>();

    @Option(names = "--queries", split = ",", paramLabel = "QUERY", description = "Of ${COMPLETION-CANDIDATES}.")
    List<TrialQuery> queries = List.of(TrialQuery.values());

    @Option(names = "--data", description = "Run with a data folder, and so with checkpoints.")
    boolean data;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new LargeStateBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("weir-benchmark-");
        try {
            generate(folder.resolve("rows.csv"));
            System.out.printf(
                    "%,d keys in a heap of %s, %s a data folder. %s%n%n%s",
                    keys,
                    heap,
                    data ? "with" : "without",
                    MarkdownTable.machine(),
                    MarkdownTable.header(List.of("query", "seconds", "processor seconds", "peak memory, MB")));
            for (TrialQuery query : queries) {
                run(query, folder);
            }
            return 0;
        } finally {
            ScratchFolders.delete(folder);
        }
    }

    private void run(TrialQuery query, Path folder) throws IOException, InterruptedException {
        Path temporary = Files.createDirectory(folder.resolve(query + ".tmp"));
        Path dataFolder = folder.resolve(query + ".data");
        Path script = Files.writeString(folder.resolve(query + ".cql"), """
                CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_ms', k BIGINT, v BIGINT) ORDER BY ts SLACK 0 SECONDS WITH (path = 'rows.csv');
                CREATE SINK results WITH (path = '%s.csv');
                INSERT INTO results %s;""".formatted(query, query.select));
        var words = new ArrayList<>(List.of(
                "env",
                "JAVA_OPTS=-Xmx" + heap + " -Djava.io.tmpdir=" + temporary,
                TimedCommand.weir(),
                "run",
                script.toString()));
        words.addAll(data ? List.of("--data", dataFolder.toString()) : List.of());
        settings.forEach(setting -> words.addAll(List.of("--set", setting)));
        var command = new TimedCommand(query.name(), words.toArray(String[]::new));
        var unused = command.run();
        Totals given = totalsIn(folder.resolve(query + ".csv"));
        Totals expected = expected(query);
        if (!given.equals(expected)) {
            throw new IllegalStateException(query + " gave " + given + ", and not " + expected);
        }
        requireEmpty(temporary);
        requireEmpty(dataFolder.resolve("checkpoints/state"));
        System.out.print(MarkdownTable.row(List.of(
                query.name().toLowerCase(Locale.ROOT),
                Long.toString(Math.round(command.seconds.get(0))),
                Long.toString(Math.round(command.processorSeconds.get(0))),
                Long.toString(Math.round(command.peakBytes.get(0) / 1e6)))));
    }

    private void generate(Path file) throws IOException {
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            out.write("ts,k,v\n");
            for (long row = 0; row < keys + keys / REPEATED; row++) {
                out.write(row / ROWS_PER_MILLISECOND + "," + keyOf(row) + "," + valueOf(row) + "\n");
            }
        }
    }

    private long keyOf(long row) {
        return row * SCATTER % keys;
    }

    private static long valueOf(long row) {
        return row % 997;
    }

    private Totals expected(TrialQuery query) {
        boolean pairs = query == TrialQuery.JOIN || query == TrialQuery.INTERVAL;
        Totals totals = Totals.NONE;
        for (long row = 0; row < keys; row++) {
            long count = row < keys / REPEATED ? 2 : 1;
            long sum = valueOf(row) + (count == 2 ? valueOf(keys + row) : 0);
            totals = pairs
                    ? totals.plus(count * count, keyOf(row), count * count, count * sum)
                    : totals.plus(1, keyOf(row), count, sum);
        }
        return totals;
    }

    private static Totals totalsIn(Path file) throws IOException {
        Totals totals = Totals.NONE;
        try (BufferedReader in = Files.newBufferedReader(file)) {
            var unusedHeader = in.readLine();
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String[] cells = line.split(",", -1);
                totals = totals.plus(1, Long.parseLong(cells[0]), Long.parseLong(cells[1]), Long.parseLong(cells[2]));
            }
        }
        Files.delete(file);
        return totals;
    }

    private static void requireEmpty(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.list(folder)) {
                List<Path> left = files.toList();
                if (!left.isEmpty()) {
                    throw new IllegalStateException("files were left behind: " + left);
                }
            }
        }
    }
}

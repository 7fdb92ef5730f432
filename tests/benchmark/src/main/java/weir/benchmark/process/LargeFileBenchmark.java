package weir.benchmark.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.benchmark.engines.BenchmarkCqlQueries;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.BenchmarkEventsCsvFile;
import weir.benchmark.workload.ExpectedBenchmarkResults;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.Workload;

/** A generated CSV file through Q2, from the start of the process to its end, beside DuckDB's own command line. */
@Command(name = "tests/benchmark/run file", showDefaultValues = true, sortOptions = false)
public final class LargeFileBenchmark implements Callable<Integer> {
    @Option(names = "--rows", description = "The length of the file.")
    int rows = 5_000_000;

    @Option(names = "--rounds", description = "How often each command is run.")
    int rounds = 3;

    @Option(names = "--duckdb", paramLabel = "PROGRAM", description = "DuckDB's command line.")
    String duckdb = "duckdb";

    @Option(names = "--keep", paramLabel = "FILE", description = "Write the file here, and keep it.")
    @Nullable
    Path kept;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new LargeFileBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path file = kept == null ? Files.createTempFile("weir-benchmark-", ".csv") : kept;
        if (kept == null) {
            file.toFile().deleteOnExit();
        }
        ResultDigest expected = generate(file);
        List<TimedCommand> commands = List.of(
                duckdb(file),
                weir("Weir, 1 thread", file, "", 1),
                weir("Weir, 2 threads", file, "", 2),
                weir("Weir with a SLACK, 1 thread", file, "SLACK 0 SECONDS", 1),
                weir("Weir with a SLACK, 2 threads", file, "SLACK 0 SECONDS", 2));
        commands.get(1).rehearse();
        for (int round = 0; round < rounds; round++) {
            for (TimedCommand command : commands) {
                digest(command.run()).require(expected);
            }
        }
        System.out.printf(
                "%d rows in %d MB: median (least–most). %s%n%n%s",
                rows, Files.size(file) / 1_000_000, MarkdownTable.machine(), table(commands));
        return 0;
    }

    private ResultDigest generate(Path file) throws IOException {
        GeneratedVehicleEvents events = GeneratedVehicleEvents.ofRows(Workload.Q2, rows);
        BenchmarkEventsCsvFile.write(events, file);
        return new ExpectedBenchmarkResults(Workload.Q2, events).digest();
    }

    private static TimedCommand weir(String title, Path file, String slack, int threads) {
        String script = """
                CREATE STREAM events (ts TIMESTAMP, vehicle STRING, line STRING, speed DOUBLE, card BIGINT)
                  ORDER BY ts %s WITH (path = '%s');
                %s""".formatted(slack, file, BenchmarkCqlQueries.query(Workload.Q2));
        return new TimedCommand(title, TimedCommand.weir(), "run", "--set", "threads=" + threads, "-e", script);
    }

    private TimedCommand duckdb(Path file) {
        String script = """
                SET threads = 1; SET preserve_insertion_order = false; SET autoinstall_known_extensions = false;
                COPY (SELECT strftime(epoch_ms(minute * 60000 + 60000), '%%Y-%%m-%%dT%%H:%%M:%%SZ'), vehicle, n, mean
                      FROM (SELECT epoch_ms(ts) // 60000 AS minute, vehicle, count(*) AS n, avg(speed) AS mean
                            FROM read_csv('%s', %s) GROUP BY ALL)) TO '/dev/stdout' (FORMAT csv)
                """.formatted(file, BenchmarkEventsCsvFile.DUCKDB_OPTIONS);
        return new TimedCommand("DuckDB, 1 thread", duckdb, "-c", script);
    }

    private static ResultDigest digest(List<String> lines) {
        var digest = new ResultDigest();
        for (String line : lines) {
            String[] cells = line.split(",", -1);
            digest.add(
                    Duration.between(BenchmarkEventsCsvFile.ORIGIN, Instant.parse(cells[0]))
                            .toMillis(),
                    cells[1],
                    Long.parseLong(cells[2]),
                    Double.parseDouble(cells[3]));
        }
        return digest;
    }

    /** DuckDB comes first, and each run on two threads follows its run on one. */
    private static String table(List<TimedCommand> commands) {
        var table = new StringBuilder(MarkdownTable.header(List.of(
                "process", "seconds", "processor seconds", "peak MB", "speed ÷ DuckDB's", "speed ÷ 1 thread's")));
        for (int index = 0; index < commands.size(); index++) {
            TimedCommand command = commands.get(index);
            table.append(MarkdownTable.row(List.of(
                    command.title,
                    MarkdownTable.spread(command.seconds, 1),
                    MarkdownTable.figure(MarkdownTable.median(command.processorSeconds)),
                    MarkdownTable.figure(Collections.max(command.peakBytes) / 1e6),
                    index == 0 ? "" : speedUp(command, commands.get(0)),
                    index == 0 || index % 2 == 1 ? "" : speedUp(command, commands.get(index - 1)))));
        }
        return table.toString();
    }

    private static String speedUp(TimedCommand command, TimedCommand other) {
        return MarkdownTable.figure(MarkdownTable.median(other.seconds) / MarkdownTable.median(command.seconds));
    }
}

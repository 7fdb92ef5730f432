package weir.benchmark.breadth;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.ScratchFolders;

/** The lines take turns, and the plain aggregate runs again after every few, so that a slow spell of the machine hits both. */
@Command(name = "tests/benchmark/run breadth", showDefaultValues = true, sortOptions = false)
public final class FeatureThroughputBenchmark implements Callable<Integer> {
    private static final int LINES_BETWEEN_PLAIN_RUNS = 8;

    @Option(
            names = "--lines",
            split = ",",
            paramLabel = "LINE",
            description = "Only these. A wrong name lists them all.")
    List<String> names = List.of();

    @Option(names = "--sizes", split = ",", paramLabel = "ROWS", description = "The lengths of the input.")
    List<Integer> sizes = List.of(100_000, 4_000_000, 40_000_000);

    @Option(names = "--shapes", split = ",", paramLabel = "SHAPE", description = "Any of ${COMPLETION-CANDIDATES}.")
    List<BenchmarkInputShape> shapes = List.of(BenchmarkInputShape.REGULAR);

    @Option(names = "--rounds", description = "How often each line runs.")
    int rounds = 1;

    @Option(names = "--distribution", paramLabel = "FOLDER", description = "The Weir to measure.")
    Path distribution = Path.of(System.getProperty("weir.home"));

    @Option(
            names = "--server",
            paramLabel = "TRANSPORT=ADDRESS",
            description = "A scratch server for the lines of jdbc, kafka or mqtt. Tables and topics are left there.")
    Map<String, String> servers = new HashMap<>();

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long one process may take.")
    int timeout = 600;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final List<String> failures = new ArrayList<>();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new FeatureThroughputBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> known = FeatureBenchmarkCases.ALL.stream()
                .map(FeatureBenchmarkCase::name)
                .toList();
        if (!known.containsAll(names) || rounds < 1 || sizes.stream().anyMatch(size -> size < 1)) {
            System.err.println(
                    "--rounds and --sizes must be at least 1, and --lines among " + String.join(", ", known));
            return ExitCode.USAGE;
        }
        List<FeatureBenchmarkCase> lines = FeatureBenchmarkCases.ALL.stream()
                .filter(line ->
                        line.equals(FeatureBenchmarkCases.PLAIN) || names.isEmpty() || names.contains(line.name()))
                .toList();
        var titles = new ArrayList<>(List.of("line"));
        var rows = new LinkedHashMap<FeatureBenchmarkCase, List<String>>();
        lines.forEach(line -> rows.put(line, new ArrayList<>(List.of(line.name()))));
        for (BenchmarkInputShape shape : shapes) {
            for (int size : sizes) {
                String title =
                        String.format(Locale.ROOT, "%s, %,d", shape.name().toLowerCase(Locale.ROOT), size);
                titles.add(title);
                Map<FeatureBenchmarkCase, Double> seconds =
                        measure(title, new GeneratedDeviceReadings(shape, size), lines);
                rows.forEach((line, cells) -> cells.add(cell(line, seconds)));
            }
        }
        System.out.printf(
                "Times as long as the plain aggregate, whose own figure is in seconds. %s%n%n%s",
                MarkdownTable.machine(), MarkdownTable.header(titles));
        rows.values().forEach(cells -> System.out.print(MarkdownTable.row(cells)));
        failures.forEach(failure -> System.out.printf("%n%s%n", failure));
        return failures.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static String cell(FeatureBenchmarkCase line, Map<FeatureBenchmarkCase, Double> seconds) {
        Double plain = seconds.get(FeatureBenchmarkCases.PLAIN);
        Double own = seconds.get(line);
        if (plain == null || own == null) {
            return "";
        }
        return line.equals(FeatureBenchmarkCases.PLAIN)
                ? MarkdownTable.figure(own) + " s"
                : MarkdownTable.figure(own / plain);
    }

    /** The median of each line that had no failure. */
    private Map<FeatureBenchmarkCase, Double> measure(
            String title, GeneratedDeviceReadings readings, List<FeatureBenchmarkCase> lines)
            throws IOException, InterruptedException {
        var setup = new FeatureBenchmarkCaseRun.BreadthSetup(
                distribution.toAbsolutePath(), servers, Duration.ofSeconds(timeout));
        var files = new BenchmarkReadingFiles(readings, Files.createTempDirectory("weir-benchmark-"));
        var seconds = new HashMap<FeatureBenchmarkCase, List<Double>>();
        lines.forEach(line -> seconds.put(line, new ArrayList<>()));
        try {
            files.writeRosterAndOntology();
            var counts = new ExpectedRowCounts(readings);
            var expected = new HashMap<FeatureBenchmarkCase, Long>();
            for (FeatureBenchmarkCase line : turns(lines)) {
                List<Double> own = seconds.get(line);
                if (own == null) {
                    continue;
                }
                long rows = expected.computeIfAbsent(line, any -> line.rows().applyAsLong(counts));
                var run = new FeatureBenchmarkCaseRun(setup, files, line.statements(), rows);
                try {
                    long given = line.route().run(run);
                    if (given != rows) {
                        throw new IOException("it gave " + given + " rows, and a plain loop " + rows);
                    }
                    own.add(run.seconds());
                    System.err.printf("%s, %s: %.2f s, %d rows%n", title, line.name(), run.seconds(), rows);
                } catch (ExternalServerBenchmarkCases.NoServerException absent) {
                    seconds.remove(line);
                    System.err.printf("%s, %s: %s%n", title, line.name(), absent.getMessage());
                } catch (IOException failure) {
                    seconds.remove(line);
                    failures.add("%s has no figure for %s: %s. %s"
                            .formatted(line.name(), title, failure.getMessage(), run.errors())
                            .strip());
                    System.err.println(failures.get(failures.size() - 1));
                } finally {
                    run.close();
                }
            }
        } finally {
            ScratchFolders.delete(files.folder());
        }
        var medians = new HashMap<FeatureBenchmarkCase, Double>();
        seconds.forEach((line, own) -> medians.put(line, MarkdownTable.median(own)));
        return medians;
    }

    private List<FeatureBenchmarkCase> turns(List<FeatureBenchmarkCase> lines) {
        var turns = new ArrayList<FeatureBenchmarkCase>();
        for (int round = 0; round < rounds; round++) {
            for (int index = 0; index < lines.size(); index++) {
                turns.add(lines.get(index));
                if (index > 0 && index % LINES_BETWEEN_PLAIN_RUNS == 0) {
                    turns.add(FeatureBenchmarkCases.PLAIN);
                }
            }
        }
        return turns;
    }
}

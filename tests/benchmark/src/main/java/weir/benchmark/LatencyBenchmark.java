package weir.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.benchmark.engines.BenchmarkEngineDriver;
import weir.benchmark.engines.BenchmarkEngineVariant;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.ExpectedBenchmarkResults;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.Workload;

/**
 * Hands over rows one at a time, at a steady pace. A window's delay runs from the moment when the row that closes it is
 * due, so that a stalled sender counts, until its last result has been consumed.
 */
@Command(name = "tests/benchmark/run delay", showDefaultValues = true, sortOptions = false)
public final class LatencyBenchmark implements Callable<Integer> {
    private static final Workload WORKLOAD = Workload.BRIEF;

    /** In the first at the true pace, Java still compiles for batches of single rows. */
    private static final int PASSES = 3;

    @Option(names = "--rate", description = "Rows a second.")
    int rate = 100_000;

    @Option(names = "--minutes", description = "The length of the input. A minute has 600,000 events and 600 windows.")
    int minutes = 2;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new LatencyBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        var table = new StringBuilder(
                MarkdownTable.header(List.of("engine", "pass", "median", "99th percentile", "longest")));
        for (BenchmarkEngineVariant engine : List.of(BenchmarkEngineVariant.ROWS, BenchmarkEngineVariant.ESPER)) {
            List<Double> all = new ForkedJvm(PacedRun.class, engine, List.of()).call(rate, minutes);
            int windows = all.size() / PASSES;
            for (int pass = 0; pass < PASSES; pass++) {
                List<Double> delays = all.subList(pass * windows, (pass + 1) * windows).stream()
                        .sorted()
                        .toList();
                table.append(MarkdownTable.row(List.of(
                        engine.title(),
                        String.valueOf(pass + 1),
                        MarkdownTable.figure(MarkdownTable.median(delays)),
                        MarkdownTable.figure(delays.get((int) Math.ceil(windows * 0.99) - 1)),
                        MarkdownTable.figure(delays.get(windows - 1)))));
            }
        }
        System.out.printf(
                "Microseconds from a closing row to its window's last result, at %d rows a second. %s%n%n%s",
                rate, MarkdownTable.machine(), table);
        return 0;
    }

    /** One engine's run. */
    static final class PacedRun {
        private static final long WARM_UP_NANOSECONDS = 3_000_000_000L;

        private double nanosecondsEachRow;
        private long origin;

        public static void main(String[] arguments) {
            ForkedJvm.answer(() -> new PacedRun()
                    .delays(
                            BenchmarkEngineVariant.valueOf(arguments[0]),
                            Integer.parseInt(arguments[1]),
                            Integer.parseInt(arguments[2])));
        }

        private List<Double> delays(BenchmarkEngineVariant engine, int rate, int minutes) throws Exception {
            GeneratedVehicleEvents events = GeneratedVehicleEvents.ofMinutes(WORKLOAD, minutes);
            ResultDigest expected = new ExpectedBenchmarkResults(WORKLOAD, events).digest();
            List<Integer> closingRows = events.cut(WORKLOAD.slide(), (from, to) -> to);
            var consumed = new long[closingRows.size()];
            var delays = new ArrayList<Double>();
            try (BenchmarkEngineDriver driver = engine.start(this::await)) {
                BenchmarkEngineDriver.QueryPass pass = driver.load(WORKLOAD, events);
                nanosecondsEachRow = 1e8 / rate;
                for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOSECONDS; ) {
                    pass.run(noting(consumed));
                }
                System.gc();
                nanosecondsEachRow = 1e9 / rate;
                for (int timed = 0; timed < PASSES; timed++) {
                    ResultDigest results = noting(consumed);
                    pass.run(results);
                    results.require(expected);
                    // The last window is closed by the end of the input.
                    for (int window = 0; window < consumed.length - 1; window++) {
                        delays.add((consumed[window] - due(closingRows.get(window))) / 1e3);
                    }
                }
            }
            return delays;
        }

        private static ResultDigest noting(long[] consumed) {
            return new ResultDigest() {
                @Override
                public void add(long time, String key, long exact, double rounded) {
                    super.add(time, key, exact, rounded);
                    consumed[(int) (time / WORKLOAD.slide()) - 1] = System.nanoTime();
                }
            };
        }

        private void await(int event) {
            if (event == 0) {
                origin = System.nanoTime();
            }
            while (System.nanoTime() - due(event) < 0) {
                Thread.onSpinWait();
            }
        }

        private long due(int event) {
            return origin + (long) (event * nanosecondsEachRow);
        }
    }
}

package weir.benchmark;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.benchmark.engines.EngineDriver;
import weir.benchmark.engines.EngineVariant;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.GeneratedEvents;
import weir.benchmark.workload.ReferenceResults;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.Workload;

/**
 * Hands over rows one at a time, at a steady pace. A window's delay runs from the moment when the row that closes it is
 * due, so that a stalled sender counts, until its last result has been consumed.
 */
@Command(name = "tests/benchmark/run delay", showDefaultValues = true, sortOptions = false)
public final class LatencyBenchmark implements Callable<Integer> {
    private static final Workload WORKLOAD = Workload.BRIEF;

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
        var table = new StringBuilder(MarkdownTable.header(List.of("engine", "median", "99th percentile", "longest")));
        for (EngineVariant engine : List.of(EngineVariant.ROWS, EngineVariant.ESPER)) {
            List<Double> delays = new ForkedJvm(PacedRun.class, engine, List.of())
                    .call(rate, minutes).stream().sorted().toList();
            table.append(MarkdownTable.row(List.of(
                    engine.title(),
                    MarkdownTable.figure(MarkdownTable.median(delays)),
                    MarkdownTable.figure(delays.get((int) Math.ceil(delays.size() * 0.99) - 1)),
                    MarkdownTable.figure(delays.get(delays.size() - 1)))));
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
                            EngineVariant.valueOf(arguments[0]),
                            Integer.parseInt(arguments[1]),
                            Integer.parseInt(arguments[2])));
        }

        private List<Double> delays(EngineVariant engine, int rate, int minutes) throws Exception {
            GeneratedEvents events = GeneratedEvents.ofMinutes(WORKLOAD, minutes);
            ResultDigest expected = new ReferenceResults(WORKLOAD, events).digest();
            List<Integer> closingRows = events.cut(WORKLOAD.slide(), (from, to) -> to);
            var consumed = new long[closingRows.size()];
            try (EngineDriver driver = engine.start(this::await)) {
                EngineDriver.QueryPass pass = driver.load(WORKLOAD, events);
                nanosecondsEachRow = 1e8 / rate;
                for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOSECONDS; ) {
                    pass.run(noting(consumed));
                }
                System.gc();
                nanosecondsEachRow = 1e9 / rate;
                ResultDigest results = noting(consumed);
                pass.run(results);
                results.require(expected);
            }
            // The last window is closed by the end of the input.
            return IntStream.range(0, consumed.length - 1)
                    .mapToObj(window -> (consumed[window] - due(closingRows.get(window))) / 1e3)
                    .toList();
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

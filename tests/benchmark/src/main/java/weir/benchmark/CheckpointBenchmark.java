package weir.benchmark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.engine.Engine;
import weir.api.engine.Session;
import weir.api.io.Inlet;
import weir.benchmark.engines.BenchmarkCqlQueries;
import weir.benchmark.engines.WeirBenchmarkDriver;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.ExpectedBenchmarkResults;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.ScratchFolders;
import weir.benchmark.workload.Workload;
import weir.launcher.felix.EmbeddedWeir;

/** Q2 with and without a data folder, in turns. The events come round again and again, each lap later in time. */
@Command(name = "tests/benchmark/run checkpoints", showDefaultValues = true, sortOptions = false)
public final class CheckpointBenchmark implements Callable<Integer> {
    private static final String NONE = "none";
    private static final int WARM_UP_SECONDS = 2;

    @Option(names = "--intervals", split = ",", paramLabel = "DURATION", description = "Values of checkpoint_interval.")
    List<String> intervals = List.of("10s");

    @Option(names = "--seconds", description = "The length of each run.")
    int seconds = 32;

    @Option(names = "--rounds", description = "How many runs each interval gets.")
    int rounds = 2;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final GeneratedVehicleEvents events = GeneratedVehicleEvents.ofMinutes(Workload.Q2, 5);
    private final List<List<Column>> batches = WeirBenchmarkDriver.batches(events);
    private final ResultDigest expected = new ExpectedBenchmarkResults(Workload.Q2, events).digest();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new CheckpointBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        var rates = new LinkedHashMap<String, List<Double>>();
        Stream.concat(Stream.of(NONE), intervals.stream()).forEach(interval -> rates.put(interval, new ArrayList<>()));
        try (var weir = EmbeddedWeir.start()) {
            for (String interval : rates.keySet()) {
                rate(weir.engine(), interval, WARM_UP_SECONDS);
            }
            for (int round = 0; round < rounds; round++) {
                for (var interval : rates.entrySet()) {
                    interval.getValue().add(rate(weir.engine(), interval.getKey(), seconds));
                }
            }
        }
        double bare = MarkdownTable.median(requireNonNull(rates.get(NONE)));
        var table = new StringBuilder(MarkdownTable.header(List.of("checkpoints", "Q2", "cost")));
        rates.forEach((interval, measured) -> table.append(MarkdownTable.row(List.of(
                interval,
                MarkdownTable.spread(measured, 1e6),
                Math.round(100 * (1 - MarkdownTable.median(measured) / bare)) + "%"))));
        System.out.printf(
                "Millions of events a second over %d s: median (least–most). %s%n%n%s",
                seconds, MarkdownTable.machine(), table);
        return 0;
    }

    private double rate(Engine engine, String interval, int length) throws IOException, InterruptedException {
        Path data = Files.createTempDirectory("weir-benchmark-");
        var laps = new LapFeeder(length);
        try (Session session = interval.equals(NONE)
                ? engine.open(Map.of(), WeirBenchmarkDriver::warn)
                : engine.open(data, Map.of("checkpoint_interval", interval), WeirBenchmarkDriver::warn)) {
            long elapsed = WeirBenchmarkDriver.time(
                    session.prepare(BenchmarkCqlQueries.pushed(Workload.Q2, events)),
                    job -> {
                        laps.feed(job.inlet("events"));
                        job.inlet("events").end();
                    },
                    rows -> WeirBenchmarkDriver.consume(Workload.Q2, Long.MAX_VALUE, rows, laps));
            IntStream.range(0, laps.fed).forEach(lap -> laps.digest(lap).require(expected));
            return (double) laps.fed * events.size / elapsed * 1e9;
        } finally {
            ScratchFolders.delete(data);
        }
    }

    /** Feeds laps for some seconds, and keeps a digest of each lap's results. */
    private final class LapFeeder extends ResultDigest {
        private final List<ResultDigest> digests = new ArrayList<>();
        private final int length;
        private int fed;

        LapFeeder(int length) {
            this.length = length;
        }

        void feed(Inlet inlet) throws InterruptedException {
            for (long start = System.nanoTime(); System.nanoTime() - start < length * 1e9; fed++) {
                for (List<Column> batch : batches) {
                    var later = new ArrayList<>(WeirBenchmarkDriver.unused(batch));
                    long[] times = ((LongColumn) batch.get(0)).values().clone();
                    Arrays.setAll(times, row -> times[row] + fed * events.end);
                    later.set(0, new LongColumn(Type.TIMESTAMP, times, null));
                    inlet.push(later);
                }
            }
        }

        @Override
        public void add(long time, String key, long exact, double rounded) {
            int lap = (int) ((time - 1) / events.end);
            digest(lap).add(time - lap * events.end, key, exact, rounded);
        }

        ResultDigest digest(int lap) {
            while (digests.size() <= lap) {
                digests.add(new ResultDigest());
            }
            return digests.get(lap);
        }
    }
}

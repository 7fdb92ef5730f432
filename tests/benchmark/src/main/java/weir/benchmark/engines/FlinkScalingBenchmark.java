package weir.benchmark.engines;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.RunException;
import weir.api.syntax.Script;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.BenchmarkEventsCsvFile;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.Workload;
import weir.flink.FlinkRunner;
import weir.flink.RunningFlinkJob;
import weir.launcher.felix.EmbeddedWeir;

/** On an embedded Flink: how the work and the state of a task fall with the parallelism, and what a row and a leaf cost. */
public final class FlinkScalingBenchmark {
    private static final int DEVICES = 500_000;

    private static final String FLEET = """
            CREATE TABLE fleet (line STRING, vehicle STRING) WITH (transport = 'generator', devices = %1$d, roster = true);
            CREATE STREAM reports (ts TIMESTAMP, vehicle STRING, speed DOUBLE) ORDER BY ts SLACK 0 SECONDS
              WITH (transport = 'generator', devices = %1$d, every = '15 minutes', length = '%2$d hours');
            CREATE HIERARCHY ON reports (line, vehicle) FROM fleet;
            CREATE COMPLETENESS ON reports WITH (every = '15 minutes');
            CREATE QUALITY ON reports WITH (ontology = 'events.ttl');
            SELECT window_end, vehicle, AVG(speed), COMPLETENESS(), QUALITY(trusted)
            FROM reports [TUMBLE 1 HOUR] GROUP BY vehicle INCLUDE EMPTY""";

    private record ProcessorCost(Map<String, Object> figures, long processorNanos) {}

    private FlinkScalingBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        try (var weir = EmbeddedWeir.start()) {
            GeneratedVehicleEvents events = GeneratedVehicleEvents.ofMinutes(Workload.Q2, 5);
            Path file = Files.createTempFile("weir-events-", ".csv");
            file.toFile().deleteOnExit();
            BenchmarkEventsCsvFile.write(events, file);
            System.out.print(MarkdownTable.header(
                    List.of("query", "parallelism", "most rows of a task, millions", "most state of a task, KB")));
            for (Workload workload : List.of(Workload.Q2, Workload.Q3, Workload.Q6)) {
                Script pushed = BenchmarkCqlQueries.pushed(workload, events);
                var script = new Script(
                        pushed.name(),
                        pushed.text().replace("transport = 'push'", "path = '" + file + "'"),
                        pushed.folder());
                for (int parallelism : List.of(1, 2, 4)) {
                    List<Map<String, Object>> runs = Stream.generate(
                                    () -> run(weir, script, parallelism, rows -> {}).figures)
                            .limit(3)
                            .toList();
                    System.out.print(MarkdownTable.row(List.of(
                            workload.name(),
                            Integer.toString(parallelism),
                            MarkdownTable.figure(most(runs, "rows") / 1e6),
                            MarkdownTable.figure(most(runs, "state") / 1e3))));
                }
            }
            size(weir, BenchmarkCqlQueries.pushed(Workload.Q6, events).folder());
        }
        System.exit(0);
    }

    /** The difference between a longer and a shorter run is the cost of rows alone, without the start and the roster. */
    private static void size(EmbeddedWeir weir, Path folder) {
        IntFunction<Script> hours = length -> new Script("fleet.cql", FLEET.formatted(DEVICES, length), folder);
        long idle = liveHeap();
        var heap = new AtomicLong();
        run(weir, hours.apply(6), 1, rows -> heap.updateAndGet(known -> known == 0 ? liveHeap() : known));
        ProcessorCost shorter = run(weir, hours.apply(2), 1, rows -> {});
        ProcessorCost longer = run(weir, hours.apply(12), 1, rows -> {});
        System.out.printf(
                Locale.ROOT,
                "%nOf %,d devices: %.2f µs of processor time for each row; for each leaf, %d bytes of live heap at the first result, and %d of state at the most.%n",
                DEVICES,
                (longer.processorNanos - shorter.processorNanos) / 1e3 / (DEVICES * 4.0 * 10),
                (heap.get() - idle) / DEVICES,
                of(longer.figures, "state").sum() / DEVICES);
    }

    private static ProcessorCost run(EmbeddedWeir weir, Script script, int parallelism, Query.Listener listener) {
        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        try (Session session = weir.engine().open(Map.of(), WeirBenchmarkDriver::warn)) {
            Query query = session.prepare(script).queries().get(0);
            query.subscribe(listener);
            long start = system.getProcessCpuTime();
            var run = (RunningFlinkJob)
                    new FlinkRunner().start(WeirOnFlinkBenchmarkDriver.embedded(weir, query, parallelism));
            run.await();
            RunException failure = query.status().failure();
            if (failure != null) {
                throw failure;
            }
            return new ProcessorCost(run.figures(), system.getProcessCpuTime() - start);
        }
    }

    /** The median of some runs, since state depends on how many windows happen to be open at once. */
    private static double most(List<Map<String, Object>> runs, String what) {
        return MarkdownTable.median(runs.stream()
                .map(figures -> (double) of(figures, what).max().orElseThrow())
                .toList());
    }

    private static LongStream of(Map<String, Object> figures, String what) {
        return figures.entrySet().stream()
                .filter(figure -> figure.getKey().contains("most " + what))
                .mapToLong(figure -> (Long) figure.getValue());
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}

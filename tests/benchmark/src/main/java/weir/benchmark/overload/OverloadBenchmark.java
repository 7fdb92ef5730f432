package weir.benchmark.overload;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import weir.api.engine.Engine;
import weir.launcher.felix.EmbeddedWeir;

/** Prints one line for each shedder, and fails if a row is unaccounted for. */
public final class OverloadBenchmark {
    private static final int MAX_LATENCY_MILLIS = 500;
    private static final int TIMES_CAPACITY = 3;
    private static final int STRETCHES = 4;
    private static final double STRETCH_SECONDS = 3;
    private static final double CALM_SHARE = 0.4;
    private static final double FLAT_OUT = 1e9;
    private static final int ROWS_FOR_CAPACITY = 150_000;
    private static final String LINE = "%-9s %9s %7s %6s %-16s %10s %10s %10s %10s %10s%n";

    private OverloadBenchmark() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("weir-overload-");
        Path fleet = Files.writeString(
                folder.resolve("fleet.csv"),
                IntStream.range(0, OverloadBenchmarkScenario.VEHICLES)
                        .mapToObj(number -> "l" + number % 10 + ",v" + number)
                        .collect(joining("\n", "line,vehicle\n", "\n")));
        System.out.printf(
                Locale.ROOT,
                "%d times capacity, then %.1f times; max_latency %d ms%n",
                TIMES_CAPACITY,
                CALM_SHARE,
                MAX_LATENCY_MILLIS);
        System.out.printf(
                LINE,
                "shedder",
                "capacity",
                "p99 ms",
                "shed",
                "heap MB",
                "calm p99",
                "calm shed",
                "rows in",
                "processed",
                "DROPPED");
        try (var weir = EmbeddedWeir.start()) {
            capacity(weir.engine(), folder);
            run(weir.engine(), folder, "random", "");
            run(weir.engine(), folder, "semantic", ", utility = 'speed'");
            run(weir.engine(), folder, "window", "");
            run(weir.engine(), folder, "none", "");
        } finally {
            Files.delete(fleet);
            Files.delete(folder);
        }
    }

    private static double capacity(Engine engine, Path folder) throws InterruptedException {
        try (var rig = new OverloadBenchmarkScenario(engine, folder, "")) {
            long start = System.nanoTime();
            rig.send(FLAT_OUT, ROWS_FOR_CAPACITY / FLAT_OUT);
            rig.finish();
            return (double) rig.sent * 1e9 / (double) (System.nanoTime() - start);
        }
    }

    private static void run(Engine engine, Path folder, String shedder, String options) throws InterruptedException {
        boolean sheds = !shedder.equals("none");
        double capacity = capacity(engine, folder);
        String declaration = String.format(
                Locale.ROOT,
                "CREATE SHEDDING ON events WITH (shedder = '%s', max_latency = '%d ms'%s);",
                shedder,
                MAX_LATENCY_MILLIS,
                options);
        try (var rig = new OverloadBenchmarkScenario(engine, folder, sheds ? declaration : "")) {
            var heap = new StringJoiner(" ");
            for (int stretch = 0; stretch < (sheds ? STRETCHES : 1); stretch++) {
                rig.send(TIMES_CAPACITY * capacity, STRETCH_SECONDS);
                heap.add(Long.toString(heapMegabytes()));
            }
            double share = (double) rig.shed() / (double) rig.sent;
            // What was sent under overload is still on its way.
            rig.send(CALM_SHARE * capacity, sheds ? 2 : 0);
            int latency = sheds ? rig.takeLatency() : 0;
            long shedBefore = rig.shed();
            rig.send(CALM_SHARE * capacity, sheds ? STRETCH_SECONDS : 0);
            rig.finish();
            int last = rig.takeLatency();
            System.out.printf(
                    LINE,
                    shedder,
                    Math.round(capacity),
                    sheds ? latency : last,
                    Math.round(100 * share) + "%",
                    heap,
                    sheds ? last : "",
                    rig.shed() - shedBefore,
                    rig.sent,
                    rig.processed,
                    rig.dropped);
            if (rig.sent != rig.processed.get() + rig.dropped.get()
                    || rig.labelled.get() != rig.processed.get()
                    || rig.shed() != rig.dropped.get()) {
                throw new IllegalStateException("rows are unaccounted for: the labelled query had " + rig.labelled
                        + ", and the counter says " + rig.shed());
            }
        }
    }

    private static long heapMegabytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
    }
}

package weir.benchmark.breadth;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.io.Inlet;
import weir.api.syntax.Script;
import weir.launcher.felix.EmbeddedWeir;

/** A program that embeds Weir, pushes the first four columns of the readings as it makes them, and prints a line for each result. */
final class PushBenchmarkCase implements GeneratedDeviceReadings.ReadingConsumer {
    private final Inlet inlet;
    private final String[] deviceNames;
    private final String[] siteNames;
    private final long[] times;
    private final String[] devices;
    private final String[] sites;
    private final double[] values;
    private final boolean[] nulls;
    private int filled;

    private PushBenchmarkCase(Inlet inlet, GeneratedDeviceReadings readings, int batchSize) {
        this.inlet = inlet;
        deviceNames = readings.deviceNames();
        siteNames = readings.siteNames();
        times = new long[batchSize];
        devices = new String[batchSize];
        sites = new String[batchSize];
        values = new double[batchSize];
        nulls = new boolean[batchSize];
    }

    static FeatureBenchmarkCase.LineRoute route(int batchSize) {
        return run -> {
            GeneratedDeviceReadings readings = run.files.readings();
            Path home = run.setup.distribution();
            String ownJar = System.getProperty("java.class.path").split(File.pathSeparator, -1)[0];
            return run.finish(run.start(new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Dweir.home=" + home,
                    "-cp",
                    Path.of(ownJar).toAbsolutePath() + File.pathSeparator + home.resolve("lib") + "/*",
                    PushBenchmarkCase.class.getName(),
                    readings.shape().name(),
                    String.valueOf(readings.size()),
                    String.valueOf(batchSize),
                    run.statements)));
        };
    }

    public static void main(String[] arguments) throws InterruptedException {
        var readings =
                new GeneratedDeviceReadings(BenchmarkInputShape.valueOf(arguments[0]), Integer.parseInt(arguments[1]));
        String script = "CREATE STREAM readings (ts TIMESTAMP, device STRING, site STRING, v DOUBLE) ORDER BY ts "
                + FeatureBenchmarkCaseRun.SLACK + " WITH (transport = 'push');" + arguments[3];
        try (EmbeddedWeir weir = EmbeddedWeir.start();
                Session session = weir.engine().open(Map.of(), warning -> System.err.println(warning))) {
            Job job = session.prepare(new Script("line.cql", script, Path.of("")));
            System.out.println("header");
            job.queries().get(0).subscribe(rows -> System.out.print("\n".repeat(rows.size())));
            job.start();
            var pushed = new PushBenchmarkCase(job.inlet("readings"), readings, Integer.parseInt(arguments[2]));
            readings.inArrivalOrder(pushed);
            pushed.pushBatch();
            pushed.inlet.end();
            job.await();
        }
    }

    @Override
    public void accept(int time, int device, int level) {
        boolean isNull = level == GeneratedDeviceReadings.NO_LEVEL;
        try {
            if (times.length == 1) {
                inlet.pushRow(
                        GeneratedDeviceReadings.ORIGIN + time,
                        deviceNames[device],
                        siteNames[device],
                        isNull ? null : level / 4.0);
                return;
            }
            times[filled] = GeneratedDeviceReadings.ORIGIN + time;
            devices[filled] = deviceNames[device];
            sites[filled] = siteNames[device];
            values[filled] = isNull ? 0 : level / 4.0;
            nulls[filled++] = isNull;
            if (filled == times.length) {
                pushBatch();
            }
        } catch (InterruptedException stopped) {
            throw new IllegalStateException(stopped);
        }
    }

    private void pushBatch() throws InterruptedException {
        if (filled > 0) {
            inlet.push(List.of(
                    new LongColumn(Type.TIMESTAMP, Arrays.copyOf(times, filled), null),
                    StringColumn.plain(Arrays.copyOf(devices, filled)),
                    StringColumn.plain(Arrays.copyOf(sites, filled)),
                    new DoubleColumn(Arrays.copyOf(values, filled), Arrays.copyOf(nulls, filled))));
            filled = 0;
        }
    }
}

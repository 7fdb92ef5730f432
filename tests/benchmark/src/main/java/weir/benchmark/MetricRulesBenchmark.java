package weir.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.io.Inlet;
import weir.api.syntax.Script;
import weir.launcher.felix.EmbeddedWeir;

/** The same rules over the same generated rows, compiled and on Jena's engine. Each result must equal that of a plain loop. */
public final class MetricRulesBenchmark {
    private static final int BATCH = 4000;
    private static final int PASSES = 5;
    private static final String ONTOLOGY = """
            @prefix dq: <urn:weir:dq#> .
            @prefix : <urn:weir:benchmark#> .

            :plausible a dq:Rules ; dq:default 1 ; dq:rules '''
                [warmSnow: (?t col:sky "snow") (?t col:temp ?c) greaterThan(?c, 3) -> (?t :plausible 0)]
                [wetAir: (?t col:dew ?d) (?t col:temp ?c) difference(?d, ?c, ?over) greaterThan(?over, 1) -> (?t :plausible 0.25)]
                [frozenRain: (?t col:sky "rain") (?t col:temp ?c) lessThan(?c, -5) -> (?t :plausible 0.5)]
            ''' .
            """;
    private static final String SCRIPT = """
            CREATE STREAM weather (ts BIGINT, sky STRING, temp DOUBLE, dew DOUBLE) ORDER BY ts SLACK 0 WITH (transport = 'push');
            CREATE QUALITY ON weather WITH (ontology = 'weather.ttl');
            SELECT QUALITY(plausible) FROM weather;
            """;

    private final List<List<Column>> batches = new ArrayList<>();
    private double expected;

    private MetricRulesBenchmark(int batchCount) {
        var random = new SplittableRandom(1);
        for (int batch = 0; batch < batchCount; batch++) {
            String[] skies = random.ints(BATCH, 0, 3)
                    .mapToObj(List.of("snow", "rain", "clear")::get)
                    .toArray(String[]::new);
            double[] temps = random.doubles(BATCH, -20, 30).toArray();
            double[] dews = DoubleStream.of(temps)
                    .map(temp -> temp + random.nextDouble(-10, 2))
                    .toArray();
            for (int row = 0; row < BATCH; row++) {
                expected += plausibility(skies[row], temps[row], dews[row]);
            }
            batches.add(List.of(
                    Column.repeat(Type.BIGINT, (long) batch, BATCH),
                    StringColumn.plain(skies),
                    new DoubleColumn(temps, null),
                    new DoubleColumn(dews, null)));
        }
    }

    private static double plausibility(String sky, double temp, double dew) {
        if (sky.equals("snow") && temp > 3) {
            return 0;
        }
        return dew - temp > 1 ? 0.25 : sky.equals("rain") && temp < -5 ? 0.5 : 1;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("weir-benchmark-");
        folder.toFile().deleteOnExit();
        Files.writeString(folder.resolve("weather.ttl"), ONTOLOGY).toFile().deleteOnExit();
        var many = new MetricRulesBenchmark(2500);
        var few = new MetricRulesBenchmark(50);
        var compiled = new double[2 * PASSES];
        var jena = new double[2 * PASSES];
        try (var weir = EmbeddedWeir.start()) {
            for (int pass = 0; pass < 2 * PASSES; pass++) {
                compiled[pass] = many.rowsPerSecond(weir.engine(), folder, "compiled");
                jena[pass] = few.rowsPerSecond(weir.engine(), folder, "jena");
            }
        }
        double ratio = median("compiled", compiled) / median("on Jena's engine", jena);
        System.out.printf(Locale.ROOT, "ratio of the medians: %.0f%n", ratio);
    }

    /** Prints the passes after the warm-up. */
    private static double median(String way, double[] rates) {
        double[] timed = DoubleStream.of(rates).skip(PASSES).sorted().toArray();
        System.out.printf(
                Locale.ROOT,
                "%s: %,.0f rows a second (%,.0f–%,.0f)%n",
                way,
                timed[PASSES / 2],
                timed[0],
                timed[PASSES - 1]);
        return timed[PASSES / 2];
    }

    private double rowsPerSecond(Engine engine, Path folder, String way) throws InterruptedException {
        try (Session session = engine.open(Map.of("quality.rules", way), warning -> System.err.println(warning))) {
            Job job = session.prepare(new Script("rules.cql", SCRIPT, folder));
            var sum = new double[1];
            job.queries().get(0).subscribe(rows -> {
                for (double value : ((DoubleColumn) rows.column(0)).values()) {
                    sum[0] += value;
                }
            });
            long start = System.nanoTime();
            job.start();
            Inlet inlet = job.inlet("weather");
            for (List<Column> batch : batches) {
                inlet.push(batch);
            }
            inlet.end();
            job.await();
            double seconds = (System.nanoTime() - start) / 1e9;
            if (sum[0] != expected) {
                throw new IllegalStateException(
                        way + " gave " + sum[0] + ", and a plain loop gives " + expected,
                        job.queries().get(0).status().failure());
            }
            return batches.size() * BATCH / seconds;
        }
    }
}

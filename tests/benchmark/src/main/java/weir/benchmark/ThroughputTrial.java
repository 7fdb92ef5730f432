package weir.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import weir.benchmark.engines.BenchmarkEngineDriver;
import weir.benchmark.engines.BenchmarkEngineVariant;
import weir.benchmark.workload.ExpectedBenchmarkResults;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.Workload;

/**
 * One engine on one query. It warms up on the shortest input, which also shows how long an input it can afford.
 *
 * @param minutes the longest input
 * @param budget the seconds that the timed passes should take together
 */
record ThroughputTrial(
        BenchmarkEngineVariant engine, Workload workload, int minutes, double warmUp, int passes, double budget) {
    /** Gives each timed pass's events a second. */
    List<Double> fork(List<String> javaOptions) throws IOException, InterruptedException {
        return new ForkedJvm(ThroughputTrial.class, engine, javaOptions)
                .call(workload, minutes, warmUp, passes, budget);
    }

    public static void main(String[] arguments) {
        ForkedJvm.answer(new ThroughputTrial(
                BenchmarkEngineVariant.valueOf(arguments[0]),
                Workload.valueOf(arguments[1]),
                Integer.parseInt(arguments[2]),
                Double.parseDouble(arguments[3]),
                Integer.parseInt(arguments[4]),
                Double.parseDouble(arguments[5]))::run);
    }

    private List<Double> run() throws Exception {
        try (BenchmarkEngineDriver driver = engine.start(event -> {})) {
            // No event would leave a moving window of a shorter input.
            int shortest = workload.isContinuous() ? 2 : 1;
            LoadedWorkload loadedWorkload = new LoadedWorkload(driver, shortest);
            double fastest = Double.MAX_VALUE;
            long start = System.nanoTime();
            do {
                fastest = Math.min(fastest, loadedWorkload.seconds());
            } while (secondsSince(start) < (engine.needsWarming() ? warmUp : warmUp / 4));
            if (fastest > 2 * budget) {
                // So long a pass was its own warm-up.
                return List.of(loadedWorkload.size / fastest);
            }
            // DuckDB is as fast on a short table, and loading a long one would take most of the run.
            int longest = engine == BenchmarkEngineVariant.DUCKDB ? Math.min(minutes, 3) : minutes;
            int affordable = (int) Math.min(longest, shortest * budget / passes / fastest);
            if (affordable > shortest) {
                loadedWorkload = new LoadedWorkload(driver, affordable);
            }
            // This moves the input to the old generation, where no timed collection has to copy it.
            System.gc();
            if (affordable > 2 && fastest * affordable / shortest * passes * 2 < budget) {
                loadedWorkload.seconds();
            }
            var rates = new ArrayList<Double>();
            double spent = 0;
            while (rates.size() < passes && spent < budget) {
                double seconds = loadedWorkload.seconds();
                rates.add(loadedWorkload.size / seconds);
                spent += seconds;
            }
            return rates;
        }
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    /** An input, loaded, and the result that it must give. */
    private final class LoadedWorkload {
        private final int size;
        private final ResultDigest expected;
        private final BenchmarkEngineDriver.QueryPass pass;

        LoadedWorkload(BenchmarkEngineDriver driver, int length) throws Exception {
            GeneratedVehicleEvents events = GeneratedVehicleEvents.ofMinutes(workload, length);
            size = events.size;
            expected = new ExpectedBenchmarkResults(workload, events).digest();
            pass = driver.load(workload, events);
        }

        double seconds() throws Exception {
            var results = new ResultDigest();
            long elapsed = pass.run(results);
            results.require(expected);
            return elapsed / 1e9;
        }
    }
}

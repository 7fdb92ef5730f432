package weir.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import weir.benchmark.engines.BenchmarkEngineVariant;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.Workload;

/** The benchmark's command line. The engines take turns, round by round, so that a slow spell of the machine hits all. */
@Command(name = "tests/benchmark/run", showDefaultValues = true, sortOptions = false)
public final class Benchmark implements Callable<Integer> {
    @Option(
            names = "--queries",
            split = ",",
            paramLabel = "QUERY",
            description =
                    "Any of Q1 to Q6, disorder, keys, slides and filters; mean, maximum, last_rows, latest and band.")
    List<Workload> workloads = List.copyOf(EnumSet.range(Workload.Q1, Workload.Q6));

    @Option(names = "--engines", split = ",", paramLabel = "ENGINE", description = "Any of ${COMPLETION-CANDIDATES}.")
    List<BenchmarkEngineVariant> engines = List.of(BenchmarkEngineVariant.values());

    @Option(names = "--minutes", description = "The longest input. A minute has 600,000 events.")
    int minutes = 10;

    @Option(names = "--rounds", description = "How many JVMs each engine gets for each query.")
    int rounds = 2;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "How long each JVM runs before it is timed.")
    double warmUp = 8;

    @Option(names = "--passes", description = "How many passes over the input each JVM has timed.")
    int passes = 3;

    @Option(
            names = "--budget",
            paramLabel = "SECONDS",
            description = "How long those should take. A slow engine gets a shorter input, and then fewer passes.")
    double budget = 6;

    @Option(names = "--java", paramLabel = "OPTION", description = "One more option for those JVMs.")
    List<String> javaOptions = new ArrayList<>();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException {
        if (minutes < 1 || rounds < 1 || passes < 1 || budget <= 0) {
            System.err.println("--minutes, --rounds and --passes must be at least 1, and --budget above 0");
            return ExitCode.USAGE;
        }
        var measuredRates = new MeasuredRates();
        int status = ExitCode.OK;
        for (int round = 0; round < rounds; round++) {
            for (ThroughputTrial trial : trials()) {
                try {
                    long start = System.nanoTime();
                    List<Double> rates = trial.fork(javaOptions);
                    measuredRates.add(trial.engine(), trial.workload(), rates);
                    System.err.printf(
                            "%s, %s: %s, in %.0f s%n",
                            trial.workload(),
                            trial.engine().title(),
                            MarkdownTable.spread(rates, 1e6),
                            (System.nanoTime() - start) / 1e9);
                } catch (IOException failure) {
                    measuredRates.fail(trial.engine(), trial.workload(), String.valueOf(failure.getMessage()));
                    status = ExitCode.SOFTWARE;
                }
            }
        }
        System.out.printf(
                "Millions of events a second: median (least–most). %s%n%n%s",
                MarkdownTable.machine(), measuredRates.table(workloads, engines));
        return status;
    }

    private List<ThroughputTrial> trials() {
        return workloads.stream()
                .flatMap(workload -> engines.stream()
                        .flatMap(engine -> engine
                                .runs(workload)
                                .map(run -> new ThroughputTrial(engine, run, minutes, warmUp, passes, budget))
                                .stream()))
                .distinct()
                .toList();
    }
}

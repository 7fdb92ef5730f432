package weir.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The benchmark's command line. The engines take turns, round by round, so that a slow spell of the machine hits all. */
@Command(name = "tests/benchmark/run", showDefaultValues = true, sortOptions = false)
public final class Benchmark implements Callable<Integer> {
    @Option(names = "--queries", split = ",", paramLabel = "QUERY", description = "The queries to run.")
    List<Workload> workloads = List.of(Workload.values());

    @Option(names = "--engines", split = ",", paramLabel = "ENGINE", description = "The engines to run them on.")
    List<Contender.Name> engines = List.of(Contender.Name.values());

    @Option(names = "--minutes", description = "The length of the input. A minute has 600,000 events.")
    int minutes = 10;

    @Option(names = "--rounds", description = "How many JVMs each engine gets for each query.")
    int rounds = 2;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "How long each JVM runs before it is timed.")
    int warmUpSeconds = 4;

    @Option(names = "--passes", description = "How many passes over the input each JVM has timed.")
    int passes = 3;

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
        if (minutes < 1 || rounds < 1 || passes < 1) {
            System.err.println("--minutes, --rounds and --passes must be at least 1");
            return ExitCode.USAGE;
        }
        var options =
                new ArrayList<>(List.of("-XX:+UseParallelGC", "-Xms6g", "-Xmx6g", "-Xmn4g", "-XX:+AlwaysPreTouch"));
        options.addAll(javaOptions);
        var scores = new Scores();
        int status = ExitCode.OK;
        for (int round = 0; round < rounds; round++) {
            for (Trial trial : trials()) {
                try {
                    List<Double> rates = trial.fork(options);
                    scores.add(trial.engine(), trial.workload(), rates);
                    System.err.println(trial.workload() + " " + trial.engine() + ": " + Scores.cell(rates));
                } catch (IOException failure) {
                    System.err.println(failure.getMessage());
                    status = ExitCode.SOFTWARE;
                }
            }
        }
        System.out.printf(
                "Millions of events a second: median (least–most). Java %s, %d cores.%n%n%s",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), scores.table(workloads));
        return status;
    }

    private List<Trial> trials() {
        return workloads.stream()
                .flatMap(workload -> engines.stream()
                        .map(engine -> new Trial(engine, engine.runs(workload), minutes, warmUpSeconds, passes)))
                .distinct()
                .toList();
    }
}

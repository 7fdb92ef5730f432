package weir.benchmark.watch;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.api.engine.Engine;
import weir.launcher.felix.EmbeddedWeir;

/** The command line. It prints a Markdown table for each experiment. */
@Command(name = "tests/benchmark/run watch", showDefaultValues = true, sortOptions = false)
public final class CompletenessWatchBenchmark implements Callable<Integer> {
    private static final int USUAL_PERIOD = 5000;

    @Option(
            names = "--baseline",
            split = ",",
            arity = "0..1",
            paramLabel = "BRANCHING",
            description = "The hierarchies for the baseline.")
    List<Integer> baseline = List.of(6, 8, 10);

    @Option(
            names = "--sizes",
            split = ",",
            arity = "0..1",
            paramLabel = "BRANCHING",
            description = "Those for queries with no join.")
    List<Integer> sizes = List.of(10, 15, 27);

    @Option(
            names = "--joins",
            split = ",",
            arity = "0..1",
            paramLabel = "JOINS",
            description = "The numbers of joins, at 234,256 entities.")
    List<Integer> joins = List.of(1, 3);

    @Option(
            names = "--periods",
            split = ",",
            arity = "0..1",
            paramLabel = "MILLISECONDS",
            description = "The periods, at 104,976 entities.")
    List<Integer> periods = List.of(100, 60, 40);

    @Option(names = "--named", description = "Give vehicles texts for names, and not numbers.")
    boolean named;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new CompletenessWatchBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (var weir = EmbeddedWeir.start()) {
            print("| entities | baseline, ms | Weir, ms | ratio |%n|--:|--:|--:|--:|");
            for (int branching : baseline) {
                new NaiveWatchBaseline(new CompletenessWatchScenario(6, 0, USUAL_PERIOD, 20, named)).secondsPerPeriod();
                double naive = new NaiveWatchBaseline(
                                new CompletenessWatchScenario(branching, 0, USUAL_PERIOD, 3, named))
                        .secondsPerPeriod();
                var scenario = new CompletenessWatchScenario(branching, 0, USUAL_PERIOD, 150, named);
                double own = new CompletenessWatchScenarioRunner(scenario)
                        .run(weir.engine(), 50, false)
                        .secondsPerPeriod();
                print("| %,d | %,.0f | %.1f | %.0f |", scenario.entities, 1000 * naive, 1000 * own, naive / own);
            }
            print(
                    "%n| entities | joins | period, ms | to COMPLETE, ms | to the final notice, ms | bytes per entity | planning, s |%n|--:|--:|--:|--:|--:|--:|--:|");
            for (int period : periods) {
                measureDelays(weir.engine(), 18, 0, period);
            }
            for (int branching : sizes) {
                measureDelays(weir.engine(), branching, 0, USUAL_PERIOD);
            }
            for (int count : joins) {
                measureDelays(weir.engine(), 22, count, USUAL_PERIOD);
            }
        }
        return 0;
    }

    private void measureDelays(Engine engine, int branching, int joins, int period)
            throws IOException, InterruptedException {
        int warmUp = Math.max(3, 3000 / period);
        var scenario = new CompletenessWatchScenario(branching, joins, period, warmUp + 15_000 / period, named);
        CompletenessWatchScenarioRunner.NoticeDelays result =
                new CompletenessWatchScenarioRunner(scenario).run(engine, warmUp, true);
        print(
                "| %,d | %d | %,d | %s | %s | %,d | %.1f |",
                scenario.entities,
                joins,
                period,
                cell(result.early()),
                cell(result.closing()),
                result.bytesPerEntity(),
                result.secondsToPlan());
    }

    private static String cell(LongSummaryStatistics delays) {
        return String.format(Locale.ROOT, "%,.0f (%,d)", delays.getAverage(), delays.getMax());
    }

    @SuppressWarnings("AnnotateFormatMethod") // Its annotation would be one more dependency.
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}

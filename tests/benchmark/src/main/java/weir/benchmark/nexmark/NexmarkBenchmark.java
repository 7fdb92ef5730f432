package weir.benchmark.nexmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.benchmark.ForkedJvm;
import weir.benchmark.engines.BenchmarkEngineVariant;
import weir.benchmark.report.MarkdownTable;

/** Runs each query on Weir and on Flink SQL, checks that their results are the same, and prints their rates. */
@Command(name = "tests/benchmark/run nexmark", showDefaultValues = true, sortOptions = false)
public final class NexmarkBenchmark implements Callable<Integer> {
    @Option(names = "--queries", split = ",", paramLabel = "QUERY", description = "Any of q0 to q22.")
    List<NexmarkQuery> queries = List.of(NexmarkQuery.values());

    @Option(names = "--events", description = "How many people, auctions and bids there are.")
    int events = 1_000_000;

    @Option(names = "--passes", description = "How many passes are timed, after one that is checked and a warm-up.")
    int passes = 3;

    @Option(names = "--alone", description = "Leave Flink out, and with it the check.")
    boolean alone;

    @Option(names = "--java", paramLabel = "OPTION", description = "One more option for the engines' JVMs.")
    List<String> javaOptions = new ArrayList<>();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private record Measured(double digest, List<Double> rates) {
        double median() {
            return MarkdownTable.median(rates);
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new NexmarkBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException {
        System.out.printf(
                "%,d events. Millions a second: median (least–most). %s%n%n", events, MarkdownTable.machine());
        System.out.print(MarkdownTable.header(List.of("query", "Weir", "Flink SQL", "ratio")));
        var ratios = new ArrayList<Double>();
        int status = CommandLine.ExitCode.OK;
        for (NexmarkQuery query : queries) {
            try {
                Measured weir = measure(BenchmarkEngineVariant.WEIR, query, false);
                if (alone) {
                    System.out.print(MarkdownTable.row(List.of(query.title(), MarkdownTable.spread(weir.rates, 1e6))));
                    continue;
                }
                Measured flink = fasterFlink(query, weir);
                ratios.add(weir.median() / flink.median());
                System.out.print(MarkdownTable.row(List.of(
                        query.title(),
                        MarkdownTable.spread(weir.rates, 1e6),
                        MarkdownTable.spread(flink.rates, 1e6),
                        MarkdownTable.figure(weir.median() / flink.median()))));
            } catch (IOException failure) {
                System.out.print(MarkdownTable.row(List.of(query.title(), "failed: " + failure.getMessage())));
                status = CommandLine.ExitCode.SOFTWARE;
            }
        }
        ratios.stream()
                .mapToDouble(Math::log)
                .average()
                .ifPresent(mean -> System.out.printf(
                        "%nThe geometric mean of the ratios is %s.%n", MarkdownTable.figure(Math.exp(mean))));
        return status;
    }

    /** In mini-batches it gives far fewer changes, which can make it faster. */
    private Measured fasterFlink(NexmarkQuery query, Measured weir) throws IOException, InterruptedException {
        var runs = new ArrayList<Measured>();
        for (boolean inMiniBatches : query.updates() ? List.of(false, true) : List.of(false)) {
            Measured run = measure(BenchmarkEngineVariant.FLINK, query, inMiniBatches);
            if (!query.goesByArrival() && Double.compare(run.digest, weir.digest) != 0) {
                throw new IOException(
                        "the engines' results differ" + (inMiniBatches ? ", with Flink in mini-batches" : ""));
            }
            runs.add(run);
        }
        return Collections.max(runs, Comparator.comparingDouble(Measured::median));
    }

    private Measured measure(BenchmarkEngineVariant engine, NexmarkQuery query, boolean inMiniBatches)
            throws IOException, InterruptedException {
        List<Double> answers = new ForkedJvm(NexmarkTrial.class, engine, javaOptions)
                .call(query.name(), events, passes, inMiniBatches);
        return new Measured(answers.get(0), answers.subList(1, answers.size()));
    }
}

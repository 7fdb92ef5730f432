package weir.benchmark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import weir.benchmark.engines.BenchmarkEngineVariant;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.Workload;

/** The rates that were measured, and their table. */
final class MeasuredRates {
    private record RateKey(BenchmarkEngineVariant engine, Workload workload) {}

    private final Map<RateKey, List<Double>> rates = new HashMap<>();
    private final Map<RateKey, String> failures = new LinkedHashMap<>();

    void add(BenchmarkEngineVariant engine, Workload workload, List<Double> eventsPerSecond) {
        rates.computeIfAbsent(new RateKey(engine, workload), entry -> new ArrayList<>())
                .addAll(eventsPerSecond);
    }

    void fail(BenchmarkEngineVariant engine, Workload workload, String reason) {
        failures.put(new RateKey(engine, workload), reason);
    }

    /** In Markdown: millions of events a second, as the median with the least and the most, and the ratios of medians. */
    String table(List<Workload> workloads, List<BenchmarkEngineVariant> engines) {
        List<BenchmarkEngineVariant> own = Stream.of(BenchmarkEngineVariant.WEIR, BenchmarkEngineVariant.ROWS)
                .filter(engines::contains)
                .toList();
        var titles = new ArrayList<>(List.of("query"));
        engines.forEach(engine -> titles.add(engine.title()));
        own.forEach(engine -> titles.add(engine.title() + " ÷ best peer"));
        var table = new StringBuilder(MarkdownTable.header(titles));
        for (Workload workload : workloads) {
            var cells = new ArrayList<>(List.of(workload.title()));
            engines.forEach(engine -> cells.add(MarkdownTable.spread(measured(engine, workload), 1e6)));
            own.forEach(engine -> cells.add(ratio(engine, workload)));
            table.append(MarkdownTable.row(cells));
        }
        failures.forEach((entry, reason) -> table.append(
                "\n%s has no figure for %s: %s.\n".formatted(entry.engine.title(), entry.workload.title(), reason)));
        return table.toString();
    }

    private String ratio(BenchmarkEngineVariant engine, Workload workload) {
        List<Double> own = measured(engine, workload);
        OptionalDouble best = Arrays.stream(BenchmarkEngineVariant.values())
                .filter(BenchmarkEngineVariant::isPeer)
                .map(peer -> measured(peer, workload))
                .filter(peerRates -> !peerRates.isEmpty())
                .mapToDouble(MarkdownTable::median)
                .max();
        return own.isEmpty() || best.isEmpty()
                ? ""
                : MarkdownTable.figure(MarkdownTable.median(own) / best.getAsDouble());
    }

    private List<Double> measured(BenchmarkEngineVariant engine, Workload workload) {
        return engine.runs(workload)
                .map(run -> new RateKey(engine, run))
                .filter(entry -> !failures.containsKey(entry))
                .map(rates::get)
                .orElse(List.of());
    }
}

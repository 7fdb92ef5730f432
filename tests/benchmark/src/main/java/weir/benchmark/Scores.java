package weir.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The rates that were measured, and their table. */
final class Scores {
    private record Entry(Contender.Name engine, Workload workload) {}

    private final Map<Entry, List<Double>> rates = new HashMap<>();

    void add(Contender.Name engine, Workload workload, List<Double> eventsPerSecond) {
        rates.computeIfAbsent(new Entry(engine, workload), entry -> new ArrayList<>())
                .addAll(eventsPerSecond);
    }

    /** In Markdown: millions of events a second, as the median with the least and the most, and the ratio of medians. */
    String table(Collection<Workload> workloads) {
        List<Contender.Name> engines = List.of(Contender.Name.values());
        var table = new StringBuilder(row("query", engines.stream().map(String::valueOf), "Weir ÷ faster peer"));
        table.append(row("---", engines.stream().map(engine -> "--:"), "--:"));
        for (Workload workload : workloads) {
            table.append(row(
                    workload + " " + workload.summary(),
                    engines.stream().map(engine -> cell(measured(engine, workload))),
                    ratio(workload)));
        }
        return table.toString();
    }

    private String ratio(Workload workload) {
        List<Double> own = measured(Contender.Name.WEIR, workload);
        OptionalDouble fasterPeer = Arrays.stream(Contender.Name.values())
                .filter(engine -> engine != Contender.Name.WEIR)
                .map(peer -> measured(peer, workload))
                .filter(peerRates -> !peerRates.isEmpty())
                .mapToDouble(Scores::median)
                .max();
        return own.isEmpty() || fasterPeer.isEmpty()
                ? ""
                : String.format(Locale.ROOT, "%.1f", median(own) / fasterPeer.getAsDouble());
    }

    private List<Double> measured(Contender.Name engine, Workload workload) {
        return rates.getOrDefault(new Entry(engine, engine.runs(workload)), List.of());
    }

    private static double median(List<Double> rates) {
        List<Double> sorted = rates.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    static String cell(List<Double> rates) {
        return rates.isEmpty()
                ? ""
                : millions(median(rates)) + " (" + millions(Collections.min(rates)) + "–"
                        + millions(Collections.max(rates)) + ")";
    }

    private static String millions(double rate) {
        return String.format(Locale.ROOT, rate < 10e6 ? "%.2f" : "%.1f", rate / 1e6);
    }

    private static String row(String first, Stream<String> middle, String last) {
        return "| " + first + " | " + middle.collect(joining(" | ")) + " | " + last + " |\n";
    }
}

package weir.benchmark.report;

import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The pieces of a printed table. */
public final class MarkdownTable {
    private MarkdownTable() {}

    /** The first two lines. Every column but the first is set to the right. */
    public static String header(List<String> titles) {
        return row(titles) + "|---|" + "--:|".repeat(titles.size() - 1) + "\n";
    }

    public static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    /** The median, with the least and the most, in a unit. */
    public static String spread(List<Double> values, double unit) {
        return values.isEmpty()
                ? ""
                : figure(median(values) / unit) + " (" + figure(Collections.min(values) / unit) + "–"
                        + figure(Collections.max(values) / unit) + ")";
    }

    public static String figure(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%.0f", value);
    }

    public static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public static String machine() {
        return "Java " + Runtime.version() + ", " + Runtime.getRuntime().availableProcessors() + " cores.";
    }
}

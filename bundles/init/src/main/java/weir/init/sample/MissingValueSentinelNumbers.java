package weir.init.sample;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import weir.api.data.StringColumn;
import weir.api.data.Type;

/** Numbers that loggers write where they have no value. */
final class MissingValueSentinelNumbers {
    private static final List<String> USUAL = List.of(
            "-99999", "-32768", "-9999", "-999.9", "-999", "-127", "-99.9", "-99", "999", "999.9", "9999", "32767",
            "65535", "99999");

    private MissingValueSentinelNumbers() {}

    /** Those that lie far from all else, in each column that has them. The option holds for every column, so one that is a true value anywhere is left to the ranges. */
    static List<String> in(List<SampleColumn> sampleColumns) {
        List<double[]> numbers = sampleColumns.stream()
                .filter(sampleColumn -> sampleColumn.type().isNumeric())
                .map(SampleColumn::numbers)
                .toList();
        return USUAL.stream()
                .filter(text -> {
                    double value = Double.parseDouble(text);
                    List<double[]> having = numbers.stream()
                            .filter(sorted -> Arrays.binarySearch(sorted, value) >= 0)
                            .toList();
                    return having.stream().anyMatch(sorted -> others(sorted).length > 0)
                            && having.stream()
                                    .allMatch(sorted ->
                                            standsApart(value, others(sorted)) && !couldBeAName(value, sorted))
                            && sampleColumns.stream()
                                    .noneMatch(sampleColumn -> sampleColumn.type() == Type.STRING
                                            && ((StringColumn) sampleColumn.values()).rowsOf(text).length > 0);
                })
                .toList();
    }

    /** Whether it is one of some whole numbers and comes about as often as the others, as devices' numbers do. */
    private static boolean couldBeAName(double value, double[] sorted) {
        Map<Double, Long> counts =
                DoubleStream.of(sorted).boxed().collect(Collectors.groupingBy(number -> number, Collectors.counting()));
        long own = counts.getOrDefault(value, 0L);
        long usual = counts.values().stream().sorted().toList().get(counts.size() / 2);
        return value > 0
                && own > 2
                && counts.size() > 1
                && counts.keySet().stream().allMatch(number -> number == Math.rint(number))
                && 3 * own > usual
                && own < 3 * usual;
    }

    private static double[] others(double[] sorted) {
        double[] usual =
                USUAL.stream().mapToDouble(Double::parseDouble).sorted().toArray();
        return DoubleStream.of(sorted)
                .filter(value -> Arrays.binarySearch(usual, value) < 0)
                .toArray();
    }

    private static boolean standsApart(double value, double[] others) {
        if (others.length == 0) {
            return true;
        }
        // A wild value or two must not hide it.
        double least = others[others.length / 100];
        double most = others[others.length - 1 - others.length / 100];
        return Math.max(least - value, value - most) > Math.max((most - least) / 2, Math.abs(value) / 4);
    }
}

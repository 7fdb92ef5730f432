package weir.init.guess;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import weir.api.data.Type;
import weir.init.sample.FileSample;
import weir.init.sample.SampleColumn;

/** The columns that tell devices apart: those under which no time comes twice, rows come most regularly, and that are named like a device. */
public record DeviceKeyGuesser(List<SampleColumn> columns, SampleRowsByDevice rowsByDevice) {
    private static final String DEVICE_WORDS =
            "device|dev|sensor|station|vehicle|meter|channel|detector|node|bus|car|buoy|machine|unit|probe|logger|turbine|host|eui|serial|imei|mac";
    private static final int MOST_CANDIDATES = 12;
    private static final int WIDEST = 3;
    private static final int MOST_TRIES = 30;

    /** Real files repeat a few rows. */
    private static final double FEW_REPEATS = 0.005;

    private record RatedKey(DeviceKeyGuesser key, double repeats, double merit) {}

    static DeviceKeyGuesser of(FileSample sample, SampleColumn time) {
        List<SampleColumn> candidates = sample.sampleColumns().stream()
                .filter(column -> column.isDiscrete()
                        && !column.equals(time)
                        && column.filled() > 0.95
                        && column.distinct() * 2 <= sample.size()
                        && (column.distinct() > 1 || nameMerit(column) > 0))
                .sorted(Comparator.comparingDouble(column -> -nameMerit(column)))
                .limit(MOST_CANDIDATES)
                .toList();
        var rated = new ArrayList<>(List.of(rate(time, List.of())));
        candidates.forEach(column -> rated.add(rate(time, List.of(column))));
        List<List<SampleColumn>> wider = candidates.stream().map(List::of).toList();
        for (int width = 2;
                width <= WIDEST && rated.stream().allMatch(narrower -> narrower.repeats > 10 * FEW_REPEATS);
                width++) {
            wider = wider.stream()
                    .flatMap(columns -> candidates.stream()
                            .filter(more -> !columns.contains(more))
                            .map(more -> inFileOrder(sample, columns, more)))
                    .distinct()
                    .filter(columns -> columns.stream()
                                    .mapToDouble(DeviceKeyGuesser::nameMerit)
                                    .sum()
                            >= 0)
                    .limit(MOST_TRIES)
                    .toList();
            wider.forEach(columns -> rated.add(rate(time, columns)));
        }
        // A fleet that reports on events has repeats under its true key too.
        double fewest = rated.stream().mapToDouble(RatedKey::repeats).min().orElse(0);
        return rated.stream()
                .max(Comparator.<RatedKey>comparingDouble(each -> Math.floor(
                                20 * (each.merit - (each.repeats > fewest + FEW_REPEATS ? 0.5 + each.repeats : 0))))
                        .thenComparingInt(each -> -each.key.rowsByDevice.size()))
                .orElseThrow()
                .key;
    }

    private static List<SampleColumn> inFileOrder(FileSample sample, List<SampleColumn> some, SampleColumn more) {
        return sample.sampleColumns().stream()
                .filter(column -> some.contains(column) || column.equals(more))
                .toList();
    }

    private static RatedKey rate(SampleColumn time, List<SampleColumn> columns) {
        var rowsByDevice = new SampleRowsByDevice(time, columns);
        return new RatedKey(
                new DeviceKeyGuesser(columns, rowsByDevice),
                rowsByDevice.repeats(),
                rowsByDevice.regularity()
                        + columns.stream()
                                .mapToDouble(DeviceKeyGuesser::nameMerit)
                                .average()
                                .orElse(0));
    }

    /** A number with no telling name is likelier a reading. */
    static double nameMerit(SampleColumn column) {
        if (column.declared().isCalled("type|kind|model|status|state|count|speed")) {
            return -0.3;
        }
        return column.declared().isCalled(DEVICE_WORDS)
                ? 0.4
                : column.declared().isCalled("id|site|name|route|line") ? 0.2 : column.type() == Type.STRING ? 0 : -0.2;
    }
}

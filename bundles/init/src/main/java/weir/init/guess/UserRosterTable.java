package weir.init.guess;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.init.sample.FileSample;
import weir.init.sample.SampleColumn;

/**
 * A table among the user's files that has a row for each device.
 *
 * @param keys its columns for those of the device's key, in their order
 */
public record UserRosterTable(FileSample table, List<SampleColumn> keys) {
    private static final double FEWEST_KNOWN = 0.9;

    static Optional<UserRosterTable> among(List<FileSample> others, DeviceKeyGuesser device) {
        return others.stream()
                .map(table -> new UserRosterTable(
                        table,
                        device.columns().stream()
                                .flatMap(column -> twinOf(column, table).stream())
                                .distinct()
                                .toList()))
                .filter(given -> !given.keys.isEmpty()
                        && given.keys.size() == device.columns().size()
                        && given.listsEachOnce())
                .findFirst();
    }

    /** The column that has nearly all of another's values; of several, the one of the same name. */
    private static Optional<SampleColumn> twinOf(SampleColumn column, FileSample table) {
        Set<String> heard = valuesOf(column);
        return table.sampleColumns().stream()
                .filter(other -> other.filled() == 1
                        && other.isDiscrete()
                        && valuesOf(other).stream().filter(heard::contains).count() >= FEWEST_KNOWN * heard.size())
                .max(Comparator.comparing(other -> other.name().equalsIgnoreCase(column.name())));
    }

    private boolean listsEachOnce() {
        return table.sampleColumns().stream().anyMatch(column -> column.name().equalsIgnoreCase("since"))
                || IntStream.range(0, table.size())
                                .mapToObj(row ->
                                        keys.stream().map(key -> key.id(row)).toList())
                                .distinct()
                                .count()
                        == table.size();
    }

    private static Set<String> valuesOf(SampleColumn column) {
        return IntStream.range(0, column.values().size())
                .mapToObj(row -> String.valueOf(column.values().value(row)))
                .collect(Collectors.toSet());
    }
}

package weir.init.guess;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.init.sample.Attribute;
import weir.init.sample.Sample;

/** A table among the user's files that has a row for each device. */
public record GivenRoster(Sample table, Attribute key) {
    private static final double FEWEST_KNOWN = 0.9;

    static Optional<GivenRoster> among(List<Sample> tables, DeviceKey device) {
        if (device.columns().size() != 1) {
            return Optional.empty();
        }
        Set<String> heard = valuesOf(device.last());
        return tables.stream()
                .flatMap(table -> table.attributes().stream()
                        .filter(column -> column.filled() == 1
                                && column.isDiscrete()
                                && (column.distinct() == table.size() || hasTimes(table)))
                        .filter(column -> valuesOf(column).stream()
                                        .filter(heard::contains)
                                        .count()
                                >= FEWEST_KNOWN * heard.size())
                        .map(column -> new GivenRoster(table, column)))
                .findFirst();
    }

    private static boolean hasTimes(Sample table) {
        return table.attributes().stream().anyMatch(column -> column.name().equalsIgnoreCase("since"));
    }

    private static Set<String> valuesOf(Attribute column) {
        return IntStream.range(0, column.values().size())
                .mapToObj(row -> String.valueOf(column.values().value(row)))
                .collect(Collectors.toSet());
    }
}

package weir.engine.planner.history;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import weir.api.algebra.Scan;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.syntax.ColumnDefinition;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.endpoint.SourceDefinition;

/**
 * For each column of a stream or a table, a text that stands for all that its values depend on. Kept values hold after an edit if that is the same.
 * The values of options are in it only as a digest.
 */
public final class ColumnReadings {
    private final Scan scan;
    private final SourceDefinition source;
    private final ZoneId zone;

    public ColumnReadings(Scan scan, ZoneId zone) {
        this.scan = scan;
        this.zone = zone;
        source = SourceDefinition.of(scan);
    }

    /** In the order of the scan's columns. */
    public List<String> ofColumns() {
        var options = new ValueOptions(source);
        Map<String, String> readings =
                readings(options::of, scan.timeColumn() == null ? Map.of() : Map.of(scan.timeColumn(), ofTime()));
        return scan.schema().names().stream()
                .map(name -> requireNonNull(readings.get(name)))
                .toList();
    }

    /** Empty for rows that are stamped on arrival. Since another reading costs the whole history, only options that give other times count. */
    public String ofTime() {
        return readings(new ValueOptions(source)::ofTimeFrom, Map.of()).getOrDefault(scan.timeColumn(), "");
    }

    /** That of the columns of {@code unique}. No option counts, since under any a row with the key of an earlier one is still its repeat. */
    public String ofUniqueKey() {
        Map<String, String> readings = readings(column -> Map.of(), Map.of());
        List<String> key = IntakeOptions.uniqueColumns(source.options(), scan.schema());
        return digestOf(List.of(
                key.stream().map(readings::get).toList(),
                scan.schema().select(key).types()));
    }

    /** @param settled the readings of some columns, which stand in the place of their own */
    private Map<String, String> readings(
            Function<ColumnDefinition.Read, Map<String, String>> optionsOf, Map<String, String> settled) {
        var readings = new HashMap<String, String>(settled);
        readings.put(Scan.MARK, Scan.MARK);
        for (ColumnDefinition.Read column : source.read()) {
            Map<String, String> options = optionsOf.apply(column);
            List<?> declared = Arrays.asList(
                    column.from().isEmpty() ? List.of(column.name().text()) : column.from(),
                    column.type(),
                    column.date(),
                    column.format(),
                    column.metadata(),
                    column.type() == Type.TIMESTAMP ? zone : null);
            readings.putIfAbsent(column.name().text(), declared + (options.isEmpty() ? "" : digestOf(options)));
        }
        for (Assignment column : source.computed()) {
            Expression value = column.expression();
            boolean hasTimes = value.parts().stream().anyMatch(part -> part.type() == Type.TIMESTAMP);
            readings.putIfAbsent(
                    column.name(),
                    digestOf(Arrays.asList(
                            value, value.columns().stream().map(readings::get).toList(), hasTimes ? zone : null)));
        }
        return readings;
    }

    private static String digestOf(Object parts) {
        return UUID.nameUUIDFromBytes(parts.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}

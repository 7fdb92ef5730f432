package weir.engine.planner.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.syntax.ColumnDefinition;
import weir.engine.planner.endpoint.SourceDefinition;

/** Tells which of a source's options can give a column other values. One that only decides whether a row can be read is not among them. */
public final class ValueOptions {
    /** These say what a cell means, and not where a record starts or ends. So a position in the source holds under any of them. */
    public static final Set<String> OF_CELLS =
            Set.of("nulls", "decimal", "thousands", "escape_formulas", "encoding", "delimiter");

    private static final List<String> OF_ALL = List.of("nulls", "delimiter", "records");
    private static final List<String> OF_NUMBERS = List.of("decimal", "thousands");
    private static final List<String> OF_TEXTS = List.of("encoding", "quote", "escape_formulas");
    private static final Map<String, String> DEFAULTS = Map.of("quote", "\"", "escape_formulas", "true", "nulls", "");

    private final Map<String, String> given;
    private final List<ColumnDefinition.Read> cells;

    ValueOptions(SourceDefinition source) {
        given = source.options().toMap();
        given.computeIfPresent(
                "nulls",
                (key, list) ->
                        Stream.of(list.split(",")).map(String::strip).sorted().collect(Collectors.joining(",")));
        DEFAULTS.forEach(given::remove);
        cells = source.read().stream().filter(column -> !column.metadata()).toList();
    }

    /** In the order of their keys. */
    Map<String, String> of(ColumnDefinition.Read column) {
        if (column.metadata()) {
            return Map.of();
        }
        var keys = new ArrayList<>(OF_ALL);
        keys.addAll(column.type().isNumber() ? OF_NUMBERS : column.type() == Type.STRING ? OF_TEXTS : List.of());
        if (isUnpivoted(column.name().text())) {
            keys.addAll(List.of("unpivot", "value"));
        }
        Map<String, String> options = only(keys);
        if ("false".equalsIgnoreCase(given.get("header"))) {
            options.put("position", String.valueOf(cells.indexOf(column)));
        }
        return options;
    }

    /** Those that can give other times, if the event time is a column or is computed from it. */
    Map<String, String> ofTimeFrom(ColumnDefinition.Read column) {
        return only(
                column.type().isNumber() && column.type() != Type.BIGINT && !column.metadata()
                        ? OF_NUMBERS
                        : List.of());
    }

    private boolean isUnpivoted(String column) {
        return column.equalsIgnoreCase(given.getOrDefault("value", "").strip())
                || given.getOrDefault("unpivot", "")
                        .toLowerCase(Locale.ROOT)
                        .contains("<" + column.toLowerCase(Locale.ROOT) + ">");
    }

    private Map<String, String> only(List<String> keys) {
        var options = new TreeMap<>(given);
        options.keySet().retainAll(keys);
        return options;
    }
}

package weir.formats.csv;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.syntax.ColumnDefinition;
import weir.formats.row.CellConcatenator;
import weir.formats.row.HeaderNameLookup;
import weir.formats.text.CellBytes;

/** A line, taken as a header and held against the declared columns. */
final class CsvHeaderMatch {
    private final HeaderNameLookup names;
    private final List<CsvColumnMapping> mappings = new ArrayList<>();
    private final List<String> missing = new ArrayList<>();
    private final List<String> repeated = new ArrayList<>();
    private final @Nullable CsvUnpivot unpivot;
    private int found;

    CsvHeaderMatch(List<String> cells, List<ColumnDefinition.Read> columns, @Nullable CsvUnpivot unpivot) {
        this.unpivot = unpivot;
        names = new HeaderNameLookup(cells);
        var sources = new int[columns.size()][0];
        for (int column = 0; column < sources.length; column++) {
            if (unpivot == null || !unpivot.fills(column)) {
                sources[column] = CellConcatenator.sourcesOf(columns.get(column)).stream()
                        .mapToInt(this::locate)
                        .toArray();
            }
        }
        var common = new CsvColumnMapping(sources);
        if (unpivot == null) {
            mappings.add(common);
            return;
        }
        Set<Integer> taken =
                Arrays.stream(sources).flatMapToInt(Arrays::stream).boxed().collect(Collectors.toSet());
        for (int cell = 0; cell < cells.size(); cell++) {
            if (!taken.contains(cell) && !names.all().get(cell).isEmpty()) {
                unpivot.mapping(common, names.all().get(cell), cell).ifPresent(mappings::add);
            }
        }
    }

    boolean hasAll() {
        return missing.isEmpty() && !mappings.isEmpty();
    }

    /** How many of the wanted names it has. */
    int found() {
        return found;
    }

    /** Whether any of its cells is a number or a time. */
    boolean hasValue() {
        return names.all().stream()
                .anyMatch(cell -> CsvHeaderSearch.VALUE.matcher(cell).matches());
    }

    int width() {
        return names.all().size();
    }

    List<CsvColumnMapping> mappings() {
        return mappings;
    }

    /** Why it cannot serve, if it cannot. */
    Optional<String> fault() {
        if (!missing.isEmpty()) {
            return Optional.of("there is no column "
                    + missing.stream()
                            .map(name -> CellBytes.quotedAmong(name, names.all()))
                            .collect(joining(", nor "))
                    + ". " + listing() + ". FROM 'header' reads a column from another header"
                    + (found == 0 ? ", header = false reads by position, and delimiter names the separator" : ""));
        }
        if (mappings.isEmpty()) {
            return Optional.of("no header matches " + unpivot + " as a whole. " + listing());
        }
        return repeated.stream()
                .findFirst()
                .map(name -> "the column " + CellBytes.quoted(name) + " is ambiguous, since several headers match it;"
                        + " rename one, or read by position with header = false and skip");
    }

    private int locate(String name) {
        List<Integer> matches = names.find(name);
        if (matches.isEmpty()) {
            missing.add(name);
            return -1;
        }
        if (matches.size() > 1) {
            repeated.add(name);
        }
        found++;
        return matches.get(0);
    }

    private String listing() {
        return "The line has " + CellBytes.listed(names.all());
    }
}

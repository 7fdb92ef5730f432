package weir.formats.csv;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.formats.row.HeaderNameLookup;
import weir.formats.text.CellBytes;
import weir.support.regex.RegexMatcher;
import weir.support.regex.RegexMatcher.Flag;

/** Makes a row of each cell whose header matches a pattern. */
final class CsvUnpivot {
    static final Parameter PATTERN = Parameter.optional(
            "unpivot",
            Parameter.Kind.TEXT,
            "a pattern for the headers whose cells each make a row; its named groups fill columns");
    static final Parameter VALUE =
            Parameter.optional("value", Parameter.Kind.TEXT, "the column that takes an unpivoted cell");

    private static final Pattern GROUP_NAME = Pattern.compile("(?<!\\\\)\\(\\?P?<([\\p{L}_][\\p{L}\\d_]*)>");

    private static final Set<Flag> FLAGS = Set.of(Flag.IGNORE_CASE, Flag.UNICODE_CLASSES);

    private final String source;
    private final String pattern;
    private final int valueColumn;
    private final Set<Integer> groupColumns = new HashSet<>();

    private CsvUnpivot(Options options, List<String> columns) {
        source = options.text(PATTERN);
        valueColumn = indexOf(options.text(VALUE), columns, options.placeOf(VALUE));
        // A column's name may have letters that a group's may not.
        pattern = GROUP_NAME.matcher(source).replaceAll(group -> {
            int column = indexOf(group.group(1), columns, options.placeOf(PATTERN));
            if (column == valueColumn || !groupColumns.add(column)) {
                throw new ScriptException(
                        options.placeOf(PATTERN), "unpivot fills the column " + group.group(1) + " twice");
            }
            return "(?<c" + column + ">";
        });
        try {
            RegexMatcher.of(pattern, FLAGS);
        } catch (PatternSyntaxException wrong) {
            throw options.wrong(PATTERN, "a regular expression (" + wrong.getDescription() + ")");
        }
    }

    static @Nullable CsvUnpivot of(Options options, List<ColumnDefinition.Read> columns) {
        if (!options.has(PATTERN)) {
            if (options.has(VALUE)) {
                throw new ScriptException(options.placeOf(VALUE), "value has a meaning only beside unpivot");
            }
            return null;
        }
        if (!options.flag(CsvOptions.HEADER)) {
            throw new ScriptException(options.placeOf(PATTERN), "unpivot matches headers, so header cannot be false");
        }
        return new CsvUnpivot(
                options, columns.stream().map(column -> column.name().text()).toList());
    }

    boolean fills(int column) {
        return column == valueColumn || groupColumns.contains(column);
    }

    /** The row that the cell under a header makes, if the header matches. */
    Optional<CsvColumnMapping> mapping(CsvColumnMapping common, String header, int cell) {
        RegexMatcher match = RegexMatcher.of(pattern, FLAGS).reset(header);
        if (!match.matches()) {
            return Optional.empty();
        }
        CsvColumnMapping mapping = common.withCell(valueColumn, cell);
        for (int column : groupColumns) {
            mapping = mapping.withText(column, Objects.requireNonNullElse(match.group("c" + column), ""));
        }
        return Optional.of(mapping);
    }

    @Override
    public String toString() {
        return "unpivot = " + CellBytes.quoted(source);
    }

    private static int indexOf(String name, List<String> columns, Place place) {
        List<Integer> found = new HeaderNameLookup(columns).find(name);
        if (found.isEmpty()) {
            throw ScriptException.unknown(place, "column", name, columns);
        }
        return found.get(0);
    }
}

package weir.api.io;

import java.time.Clock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;

/** The columns that a transport fills, among those that a format reads. Every transport offers {@code arrival}. */
public final class Metadata {
    private static final String ARRIVAL = "arrival";

    private final List<ColumnDefinition.Read> columns;
    private final Clock clock;

    /**
     * @param offered the transport's own, by their names in lower case
     * @throws ScriptException if a METADATA column is not on offer, or has another type
     */
    public Metadata(List<ColumnDefinition.Read> columns, Map<String, Type> offered, Clock clock) {
        this.columns = List.copyOf(columns);
        this.clock = clock;
        var all = new TreeMap<>(offered);
        all.put(ARRIVAL, Type.TIMESTAMP);
        columns.stream().filter(ColumnDefinition.Read::metadata).forEach(column -> check(column, all));
    }

    /** The columns that are left to the format. */
    public List<ColumnDefinition.Read> others() {
        return columns.stream().filter(column -> !column.metadata()).toList();
    }

    /** Records of the {@link #others} with all the columns. A value that is absent is NULL. */
    public Records addTo(Records records, Map<String, Object> values) {
        if (records.columns().size() == columns.size()) {
            return records;
        }
        Iterator<Column> read = records.columns().iterator();
        var all = new ArrayList<Column>();
        for (ColumnDefinition.Read column : columns) {
            all.add(
                    column.metadata()
                            ? Column.repeat(column.type(), valueOf(column, values), records.size())
                            : read.next());
        }
        return new Records(all, records.positions(), records.flaws(), records::raw, records.origin())
                .with(records.guesses());
    }

    private @Nullable Object valueOf(ColumnDefinition.Read column, Map<String, Object> values) {
        return nameOf(column).equals(ARRIVAL) ? (Object) clock.millis() : values.get(nameOf(column));
    }

    private static String nameOf(ColumnDefinition.Read column) {
        return (column.from().isEmpty() ? column.name().text() : column.from().get(0)).toLowerCase(Locale.ROOT);
    }

    private static void check(ColumnDefinition.Read column, Map<String, Type> offered) {
        Type type = offered.get(nameOf(column));
        if (type == null) {
            throw ScriptException.unknown(column.name().place(), "metadata", nameOf(column), offered.keySet());
        }
        if (type != column.type()) {
            throw new ScriptException(column.name().place(), "the metadata " + nameOf(column) + " is a " + type);
        }
    }
}

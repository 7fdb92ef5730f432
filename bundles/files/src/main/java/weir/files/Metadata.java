package weir.files;

import java.time.Clock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.Records;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;

/** The columns that the transport fills, among those that the format reads. */
final class Metadata {
    private static final Map<String, Type> OFFERED =
            new TreeMap<>(Map.of("path", Type.STRING, "arrival", Type.TIMESTAMP));

    private final List<ColumnDefinition.Read> columns;
    private final Clock clock;

    Metadata(List<ColumnDefinition.Read> columns, Clock clock) {
        this.columns = columns;
        this.clock = clock;
        columns.stream().filter(ColumnDefinition.Read::metadata).forEach(Metadata::check);
    }

    List<ColumnDefinition.Read> others() {
        return columns.stream().filter(column -> !column.metadata()).toList();
    }

    Records addTo(Records records) {
        if (records.columns().size() == columns.size()) {
            return records;
        }
        Iterator<Column> read = records.columns().iterator();
        var all = new ArrayList<Column>();
        for (ColumnDefinition.Read column : columns) {
            Object value = column.type() == Type.STRING ? records.origin() : (Object) clock.millis();
            all.add(column.metadata() ? Column.repeat(column.type(), value, records.size()) : read.next());
        }
        return new Records(all, records.positions(), records.flaws(), records::raw, records.origin());
    }

    private static void check(ColumnDefinition.Read column) {
        String name =
                column.from().isEmpty() ? column.name().text() : column.from().get(0);
        Type type = OFFERED.get(name.toLowerCase(Locale.ROOT));
        if (type == null) {
            throw ScriptException.unknown(column.name().place(), "metadata of a file", name, OFFERED.keySet());
        }
        if (type != column.type()) {
            throw new ScriptException(column.name().place(), "the metadata " + name + " is a " + type);
        }
    }
}

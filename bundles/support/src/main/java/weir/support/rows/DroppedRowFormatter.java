package weir.support.rows;

import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.time.Timestamps;

/** Shows a dropped row whose own text is not known, as a line of CSV. */
public final class DroppedRowFormatter {
    private DroppedRowFormatter() {}

    public static String of(List<Column> columns, int row, ZoneId zone) {
        var line = new StringJoiner(",");
        for (Column column : columns) {
            Object value = column.value(row);
            if (value instanceof Long time && column.type() == Type.TIMESTAMP) {
                line.add(Timestamps.format(time, zone));
            } else if (value instanceof String text
                    && text.chars().anyMatch(letter -> ",\"\r\n".indexOf(letter) >= 0)) {
                line.add('"' + text.replace("\"", "\"\"") + '"');
            } else {
                line.add(Objects.toString(value, ""));
            }
        }
        return line.toString();
    }
}

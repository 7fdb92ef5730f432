package weir.support.rows;

import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.ValueText;
import weir.api.time.Timestamps;

/** Shows dropped rows whose own text is not known, each as a line of CSV. */
public final class DroppedRowFormatter {
    private record ShownTime(long millis, String text) {}

    private final List<Column> columns;
    private final ZoneId zone;

    /** Rows that come fast enough to be shed share their milliseconds. */
    private @Nullable ShownTime last;

    public DroppedRowFormatter(List<Column> columns, ZoneId zone) {
        this.columns = columns;
        this.zone = zone;
    }

    public String line(int row) {
        var line = new StringJoiner(",");
        for (Column column : columns) {
            Object value = column.type().isBasic() ? column.value(row) : new ValueText(zone).of(column, row);
            if (value instanceof Long time && column.type() == Type.TIMESTAMP) {
                line.add(shown(time));
            } else if (value instanceof String text
                    && text.chars().anyMatch(letter -> ",\"\r\n".indexOf(letter) >= 0)) {
                line.add('"' + text.replace("\"", "\"\"") + '"');
            } else {
                line.add(Objects.toString(value, ""));
            }
        }
        return line.toString();
    }

    private String shown(long millis) {
        ShownTime time = last;
        if (time == null || time.millis != millis) {
            time = new ShownTime(millis, Timestamps.format(millis, zone));
            last = time;
        }
        return time.text;
    }
}

package weir.engine.runtime.sink;

import java.time.ZoneId;
import java.util.Objects;
import java.util.StringJoiner;
import weir.api.data.Batch;
import weir.api.io.ValueText;

/**
 * A row that a sink has refused for its own data.
 *
 * @param row its values as text
 */
public record SinkRefusedRow(String reason, String row) {
    private static final int LONGEST_VALUE = 1000;

    static SinkRefusedRow of(String reason, Batch rows, int row, ZoneId zone) {
        var values = new StringJoiner(", ");
        for (var column : rows.columns()) {
            String text = Objects.requireNonNullElse(new ValueText(zone).of(column, row), "NULL");
            values.add(text.length() <= LONGEST_VALUE ? text : text.substring(0, LONGEST_VALUE) + "…");
        }
        return new SinkRefusedRow(reason, values.toString());
    }
}

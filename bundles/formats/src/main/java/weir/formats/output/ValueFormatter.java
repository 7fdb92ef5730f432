package weir.formats.output;

import java.time.ZoneId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;

/** Values as text that reads back as the same value. */
final class ValueFormatter {
    private final TimeFormatter[] times;
    private final Utf8OutputBuffer scratch = new Utf8OutputBuffer();

    ValueFormatter(ZoneId zone, int columns) {
        times = new TimeFormatter[columns];
        Arrays.setAll(times, index -> new TimeFormatter(zone));
    }

    /** Null for NULL. */
    @Nullable
    String of(Batch rows, int index, int row) {
        Column column = rows.column(index);
        if (column instanceof StringColumn texts) {
            return texts.get(row);
        }
        if (column.isNull(row)) {
            return null;
        }
        append(column, index, row, scratch);
        return scratch.takeText();
    }

    /** Appends a value that is neither NULL nor a text. */
    void append(Column column, int index, int row, Utf8OutputBuffer out) {
        if (column instanceof DoubleColumn numbers) {
            DoubleFormatter.append(numbers.get(row), out);
        } else if (column instanceof LongColumn instants && instants.type() == Type.TIMESTAMP) {
            times[index].append(instants.get(row), out);
        } else if (column instanceof LongColumn numbers) {
            out.append(numbers.get(row));
        } else {
            out.append(String.valueOf(column.value(row)));
        }
    }
}

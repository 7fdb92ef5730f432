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
import weir.api.io.ValueText;
import weir.formats.chunk.FastDigitParser;

/** Values as text that reads back as the same value. */
final class ValueFormatter {
    private final TimeFormatter[] times;
    private final Utf8OutputBuffer scratch = new Utf8OutputBuffer();

    private final ValueText others;

    ValueFormatter(ZoneId zone, int columns) {
        others = new ValueText(zone, DoubleFormatter::text);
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
        } else if (column instanceof LongColumn numbers && numbers.type() == Type.BIGINT) {
            out.append(numbers.get(row));
        } else if (column instanceof LongColumn numbers && numbers.type() instanceof Type.Decimal decimal) {
            long unit = FastDigitParser.powerOfTen(decimal.scale());
            long size = Math.abs(numbers.get(row));
            if (numbers.get(row) < 0) {
                out.append('-');
            }
            out.append(size / unit);
            if (unit > 1) {
                out.append('.');
                out.appendDigits(size % unit, decimal.scale());
            }
        } else {
            out.append(String.valueOf(others.of(column, row)));
        }
    }
}

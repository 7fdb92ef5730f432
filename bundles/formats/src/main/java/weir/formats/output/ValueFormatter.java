package weir.formats.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.time.Timestamps;

/** Values as text that reads back as the same value. */
final class ValueFormatter {
    private final ZoneId zone;
    private final long[] lastInstants;
    private final @Nullable String[] lastTimes;

    ValueFormatter(ZoneId zone, int columns) {
        this.zone = zone;
        lastInstants = new long[columns];
        lastTimes = new String[columns];
    }

    /** Null for NULL. */
    @Nullable
    String of(Batch rows, int index, int row) {
        Column column = rows.column(index);
        if (column.isNull(row)) {
            return null;
        }
        return switch (column.type()) {
            case BOOLEAN -> Boolean.toString(((BooleanColumn) column).get(row));
            case BIGINT -> Long.toString(((LongColumn) column).get(row));
            case DOUBLE -> of(((DoubleColumn) column).get(row));
            case STRING -> ((StringColumn) column).get(row);
            case TIMESTAMP -> time(index, ((LongColumn) column).get(row));
        };
    }

    /** The fewest digits that tell it from its neighbours, with an exponent only if it is very large or very small. */
    static String of(double number) {
        String text = NumberOutput.toString(number + 0.0, true);
        int mark = text.indexOf('E');
        if (mark < 0) {
            return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
        }
        int exponent = Integer.parseInt(text.substring(mark + 1));
        BigDecimal decimal = new BigDecimal(text).stripTrailingZeros();
        return exponent >= -4 && exponent < 15
                ? decimal.toPlainString()
                : decimal.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private String time(int index, long instant) {
        String text = lastTimes[index];
        if (text == null || lastInstants[index] != instant) {
            text = Timestamps.format(instant, zone);
            lastInstants[index] = instant;
            lastTimes[index] = text;
        }
        return text;
    }
}

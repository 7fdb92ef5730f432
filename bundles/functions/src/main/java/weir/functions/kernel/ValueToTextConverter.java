package weir.functions.kernel;

import static java.util.Objects.requireNonNull;
import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.STRING;
import static weir.api.data.Type.TIMESTAMP;

import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Locale;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.io.ValueText;
import weir.api.time.Timestamps;

/** Values as text. */
public final class ValueToTextConverter {
    private static final int LONGEST_QUOTED = 200;

    private ValueToTextConverter() {}

    /** A value that is not NULL, as a cast to STRING gives it. */
    public static String of(Column column, int row, ZoneId zone) {
        return switch (column.type().kind()) {
            case BOOLEAN -> Boolean.toString(((BooleanColumn) column).get(row));
            case BIGINT -> Long.toString(((LongColumn) column).get(row));
            case DOUBLE -> of(((DoubleColumn) column).get(row));
            case STRING -> requireNonNull(((StringColumn) column).get(row));
            case TIMESTAMP -> Timestamps.format(((LongColumn) column).get(row), zone);
            default -> requireNonNull(new ValueText(zone, ValueToTextConverter::of).of(column, row));
        };
    }

    /** A value for a message: text is quoted, and cut short if it is long. */
    static String quoted(Column column, int row, ZoneId zone) {
        if (column.isNull(row)) {
            return "NULL";
        }
        String text = shortened(of(column, row, zone));
        return column.type() == Type.STRING ? "'" + text.replace("'", "''") + "'" : text;
    }

    static String shortened(String text) {
        return text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
    }

    private static String of(double number) {
        if (!Double.isFinite(number)) {
            return Double.toString(number);
        }
        BigDecimal decimal = BigDecimal.valueOf(number).stripTrailingZeros();
        int exponent = decimal.precision() - decimal.scale() - 1;
        if (exponent >= -4 && exponent < 15) {
            return decimal.toPlainString();
        }
        return decimal.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}

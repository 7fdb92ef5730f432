package weir.api.io;

import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;
import weir.api.data.ArrayColumn;
import weir.api.data.Column;
import weir.api.data.RowColumn;
import weir.api.data.Type;
import weir.api.time.Intervals;
import weir.api.time.Timestamps;

/** Values of any type as text that the stock formats read back. BYTES are base64, and nested values are JSON. */
public final class ValueText {
    private final ZoneId zone;
    private final DoubleFunction<String> doubles;

    public ValueText(ZoneId zone) {
        this(zone, Double::toString);
    }

    /** @param doubles spells a DOUBLE, as a number of JSON if it is finite */
    public ValueText(ZoneId zone, DoubleFunction<String> doubles) {
        this.zone = zone;
        this.doubles = doubles;
    }

    /** Null for NULL. */
    public @Nullable String of(Column column, int row) {
        return column.isNull(row) ? null : textOf(column, row);
    }

    /** A ROW and a MAP are objects. Whatever JSON has no form for is a string. */
    public String json(Column column, int row) {
        var json = new StringBuilder();
        appendJson(column, row, json);
        return json.toString();
    }

    private String textOf(Column column, int row) {
        if (column.type().isNested()) {
            return json(column, row);
        }
        Object value = column.value(row);
        if (value instanceof Long millis && column.type() != Type.BIGINT) {
            return column.type() == Type.TIMESTAMP ? Timestamps.format(millis, zone) : Intervals.format(millis);
        }
        if (value instanceof Double number) {
            return doubles.apply(number);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value);
    }

    private void appendJson(Column column, int row, StringBuilder json) {
        if (column.isNull(row)) {
            json.append("null");
        } else if (column instanceof RowColumn rows) {
            json.append('{');
            for (int field = 0; field < rows.fields().size(); field++) {
                String name = rows.type().schema().fields().get(field).name();
                appendString(name, json.append(field == 0 ? "" : ","));
                appendJson(rows.fields().get(field), row, json.append(':'));
            }
            json.append('}');
        } else if (column instanceof ArrayColumn arrays) {
            appendElements(arrays, row, json);
        } else if (isUnquoted(column, row)) {
            json.append(textOf(column, row));
        } else {
            appendString(textOf(column, row), json);
        }
    }

    private void appendElements(ArrayColumn arrays, int row, StringBuilder json) {
        boolean isMap = arrays.type().kind() == Type.Kind.MAP;
        json.append(isMap ? '{' : '[');
        for (int first = arrays.offsets()[row], at = first; at < arrays.offsets()[row + 1]; at++) {
            json.append(at == first ? "" : ",");
            if (isMap) {
                List<Column> entries = ((RowColumn) arrays.elements()).fields();
                appendString(textOf(entries.get(0), at), json);
                appendJson(entries.get(1), at, json.append(':'));
            } else {
                appendJson(arrays.elements(), at, json);
            }
        }
        json.append(isMap ? '}' : ']');
    }

    private static boolean isUnquoted(Column column, int row) {
        return switch (column.type().kind()) {
            case BOOLEAN, BIGINT, DECIMAL -> true;
            case DOUBLE -> column.value(row) instanceof Double number && Double.isFinite(number);
            default -> false;
        };
    }

    private static void appendString(String text, StringBuilder json) {
        json.append('"');
        for (int index = 0; index < text.length(); index++) {
            char letter = text.charAt(index);
            int escape = "\"\\\n\r\t".indexOf(letter);
            if (escape >= 0) {
                json.append('\\').append("\"\\nrt".charAt(escape));
            } else if (letter < ' ') {
                json.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
            } else {
                json.append(letter);
            }
        }
        json.append('"');
    }
}

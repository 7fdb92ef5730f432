package weir.support.rows;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.data.ArrayColumn;
import weir.api.data.Bytes;
import weir.api.data.BytesColumn;
import weir.api.data.Column;
import weir.api.data.RowColumn;
import weir.api.data.StringColumn;
import weir.api.data.WideDecimalColumn;

/** Estimates of the heap that values take beyond one word each, in bytes. They depend only on the values. */
public final class ValueSizes {
    private static final int OBJECT_BYTES = 32;

    private ValueSizes() {}

    /** Of all rows of a column. It looks at every text, so callers sample a STRING column themselves. */
    public static long of(Column column) {
        long bytes = 0;
        if (column instanceof ArrayColumn arrays) {
            bytes = withWords(arrays.elements());
        } else if (column instanceof RowColumn rows) {
            bytes = rows.fields().stream().mapToLong(ValueSizes::withWords).sum();
        } else if (column instanceof WideDecimalColumn) {
            bytes = (long) Long.BYTES * column.size();
        } else if (column instanceof StringColumn || column instanceof BytesColumn) {
            for (int row = 0; row < column.size(); row++) {
                bytes += OBJECT_BYTES + ofBoxed(column.value(row));
            }
        }
        return bytes;
    }

    /** Of what a boxed value refers to. */
    public static long ofBoxed(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length();
        }
        if (value instanceof Bytes bytes) {
            return bytes.array().length;
        }
        if (value instanceof List<?> list) {
            return list.stream()
                    .mapToLong(element -> OBJECT_BYTES + ofBoxed(element))
                    .sum();
        }
        return value instanceof Map<?, ?> map
                ? map.entrySet().stream()
                        .mapToLong(entry -> 3 * OBJECT_BYTES + ofBoxed(entry.getKey()) + ofBoxed(entry.getValue()))
                        .sum()
                : 0;
    }

    private static long withWords(Column column) {
        return (long) Long.BYTES * column.size() + of(column);
    }
}

package weir.api.function;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import weir.api.data.Column;

/** Takes rows out of columns for the simple forms. */
final class BoxedRowExtractor {
    private BoxedRowExtractor() {}

    /** The row's values; empty if any is NULL. */
    static Optional<List<Object>> row(List<Column> columns, int row) {
        var values = new ArrayList<Object>(columns.size());
        for (Column column : columns) {
            Object value = column.value(row);
            if (value == null) {
                return Optional.empty();
            }
            values.add(value);
        }
        return Optional.of(values);
    }
}

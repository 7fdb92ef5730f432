package weir.api.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A ROW column: a column for each field. Under a NULL, the fields may hold any values of their types. */
public final class RowColumn implements Column {
    private final Type.RowOf type;
    private final List<Column> fields;
    private final boolean @Nullable [] nulls;

    public RowColumn(Type.RowOf type, List<Column> fields, boolean @Nullable [] nulls) {
        this.type = type;
        this.fields = List.copyOf(fields);
        this.nulls = NullMasks.checked(nulls, fields.get(0).size());
    }

    public List<Column> fields() {
        return fields;
    }

    @Override
    public Type.RowOf type() {
        return type;
    }

    @Override
    public int size() {
        return fields.get(0).size();
    }

    @Override
    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    @Override
    public boolean @Nullable [] nulls() {
        return nulls;
    }

    @Override
    public @Nullable Object value(int row) {
        return isNull(row)
                ? null
                : fields.stream()
                        .<@Nullable Object>map(field -> field.value(row))
                        .toList();
    }

    @Override
    public RowColumn take(int[] rows) {
        return new RowColumn(
                type, fields.stream().map(field -> field.take(rows)).toList(), NullMasks.take(nulls, rows));
    }

    @Override
    public RowColumn slice(int from, int to) {
        return new RowColumn(
                type, fields.stream().map(field -> field.slice(from, to)).toList(), NullMasks.slice(nulls, from, to));
    }

    @Override
    public int compare(int row, Column other, int otherRow) {
        if (isNull(row) || other.isNull(otherRow)) {
            return Boolean.compare(isNull(row), other.isNull(otherRow));
        }
        List<Column> otherFields = ((RowColumn) other).fields;
        int order = 0;
        for (int field = 0; order == 0 && field < fields.size(); field++) {
            order = fields.get(field).compare(row, otherFields.get(field), otherRow);
        }
        return order;
    }
}

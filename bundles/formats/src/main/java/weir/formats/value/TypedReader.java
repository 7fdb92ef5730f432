package weir.formats.value;

import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.formats.text.Cell;

/** Reads a column of any type but STRING. */
final class TypedReader implements ColumnReader {
    private final Type type;
    private final Notation notation;
    private final NullMarkers nulls;
    private ColumnBuilder values;

    TypedReader(Type type, Notation notation, NullMarkers nulls) {
        this.type = type;
        this.notation = notation;
        this.nulls = nulls;
        values = new ColumnBuilder(type);
    }

    @Override
    public @Nullable String add(Cell cell) {
        cell.trim();
        if (cell.kind() == Cell.Kind.INCOMPLETE) {
            addNull();
            return "lacks one of its parts";
        }
        boolean absent = cell.length() == 0 || nulls.lists(cell);
        if (!absent && notation.read(cell, values)) {
            return null;
        }
        addNull();
        return absent || cell.isWord("na") || cell.isWord("n/a") || cell.isWord("null")
                ? null
                : notation.complaint(cell);
    }

    @Override
    public void addNull() {
        values.addNull();
    }

    @Override
    public Column take() {
        Column column = values.build();
        values = new ColumnBuilder(type, column.size());
        return column;
    }
}

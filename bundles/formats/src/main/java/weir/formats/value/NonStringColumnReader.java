package weir.formats.value;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.text.CellBytes;

/** Reads a column of any type but STRING. */
final class NonStringColumnReader implements ColumnReader {
    private final Type type;
    private final ValueNotation notation;
    private final NullMarkers nulls;
    private ColumnBuilder values;
    private boolean hasValue;

    NonStringColumnReader(Type type, ValueNotation notation, NullMarkers nulls) {
        this(type, notation, nulls, 0);
    }

    NonStringColumnReader(Type type, ValueNotation notation, NullMarkers nulls, int capacity) {
        this.type = type;
        this.notation = notation;
        this.nulls = nulls;
        values = new ColumnBuilder(type, capacity);
    }

    @Override
    public @Nullable String add(CellBytes cell) {
        cell.trim();
        if (cell.kind() == CellBytes.CellKind.INCOMPLETE) {
            addNull();
            return "lacks one of its parts";
        }
        boolean absent = (cell.length() == 0 && (cell.kind() == CellBytes.CellKind.NULL || !notation.hasEmptyValue()))
                || nulls.lists(cell);
        if (!absent && notation.read(cell, values)) {
            hasValue = true;
            return null;
        }
        addNull();
        return absent || isNothing(cell) ? null : notation.complaint(cell);
    }

    /** Whether a trimmed cell that holds no value is a usual way to say so. */
    static boolean isNothing(CellBytes cell) {
        return cell.length() == 0 || cell.isWord("na") || cell.isWord("n/a") || cell.isWord("null");
    }

    @Override
    public void addNull() {
        hasValue = false;
        values.addNull();
    }

    @Override
    public OptionalLong otherReading() {
        return hasValue ? notation.otherReading() : OptionalLong.empty();
    }

    @Override
    public Column take() {
        Column column = values.build();
        values = new ColumnBuilder(type, column.size());
        return column;
    }

    @Override
    public Optional<BulkColumnParser> bulkParser() {
        return notation.bulkParser(nulls);
    }

    /** As {@link #take}, for the last time. */
    Column built() {
        return values.build();
    }
}

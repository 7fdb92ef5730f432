package weir.functions.kernel;

import static java.util.Objects.requireNonNull;

import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;

/** Values of one type that can be overwritten in any order. New ones are NULL. */
public final class MutableColumn {
    private Column column;

    public MutableColumn(Type type, int size) {
        column = Column.repeat(type, null, size);
    }

    /** A view, which later writes show through. */
    public Column column() {
        return column;
    }

    public void growTo(int size) {
        var grown = new ColumnBuilder(column.type(), size);
        grown.addAll(column, 0, column.size());
        while (grown.size() < size) {
            grown.addNull();
        }
        column = grown.build();
    }

    public void set(int cell, Column source, int row) {
        if (column instanceof StringColumn strings) {
            strings.entries()[cell] = ((StringColumn) source).get(row);
            return;
        }
        if (column instanceof LongColumn longs) {
            longs.values()[cell] = ((LongColumn) source).get(row);
        } else if (column instanceof DoubleColumn doubles) {
            doubles.values()[cell] = ((DoubleColumn) source).get(row);
        } else {
            ((BooleanColumn) column).values()[cell] = ((BooleanColumn) source).get(row);
        }
        requireNonNull(column.nulls())[cell] = source.isNull(row);
    }

    public void setNull(int cell) {
        if (column instanceof StringColumn strings) {
            strings.entries()[cell] = null;
        } else {
            requireNonNull(column.nulls())[cell] = true;
        }
    }
}

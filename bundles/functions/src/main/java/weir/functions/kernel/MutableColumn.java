package weir.functions.kernel;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;

/** Values of one type that can be overwritten in any order. New ones are NULL. */
public final class MutableColumn {
    private final Type type;

    /** All the cells, or for a type whose values vary in size, the NULL of each cell that has no column of its own. */
    private Column column;

    private @Nullable Column @Nullable [] singles;

    public MutableColumn(Type type, int size) {
        this.type = type;
        singles = type.isNested() || type == Type.BYTES ? new Column[size] : null;
        column = writable(Column.repeat(type, null, singles == null ? size : 1));
    }

    public Type type() {
        return type;
    }

    /** The column that has a cell's value at {@link #rowOf}. It may be a view, which later writes show through. */
    public Column columnOf(int cell) {
        Column single = singles == null ? null : singles[cell];
        return single == null ? column : single;
    }

    public int rowOf(int cell) {
        return singles == null ? cell : 0;
    }

    public boolean isNull(int cell) {
        return columnOf(cell).isNull(rowOf(cell));
    }

    /** A copy of some cells. */
    public Column take(int[] cells) {
        if (singles == null) {
            return column.take(cells);
        }
        var taken = new ColumnBuilder(type, cells.length);
        for (int cell : cells) {
            taken.add(columnOf(cell), 0);
        }
        return taken.build();
    }

    public void growTo(int size) {
        if (singles != null) {
            singles = Arrays.copyOf(singles, size);
            return;
        }
        var grown = new ColumnBuilder(type, size);
        grown.addAll(column, 0, column.size());
        while (grown.size() < size) {
            grown.addNull();
        }
        column = writable(grown.build());
    }

    public void set(int cell, Column source, int row) {
        if (singles != null) {
            singles[cell] = source.slice(row, row + 1);
            return;
        }
        if (column instanceof StringColumn strings) {
            strings.entries()[cell] = ((StringColumn) source).get(row);
            return;
        }
        if (column instanceof LongColumn longs) {
            longs.values()[cell] = ((LongColumn) source).get(row);
        } else if (column instanceof DoubleColumn doubles) {
            doubles.values()[cell] = ((DoubleColumn) source).get(row);
        } else if (column instanceof WideDecimalColumn wide) {
            wide.lows()[cell] = ((WideDecimalColumn) source).low(row);
            requireNonNull(wide.highs())[cell] = ((WideDecimalColumn) source).high(row);
        } else {
            ((BooleanColumn) column).values()[cell] = ((BooleanColumn) source).get(row);
        }
        requireNonNull(column.nulls())[cell] = source.isNull(row);
    }

    public void setNull(int cell) {
        if (singles != null) {
            singles[cell] = null;
        } else if (column instanceof StringColumn strings) {
            strings.entries()[cell] = null;
        } else {
            requireNonNull(column.nulls())[cell] = true;
        }
    }

    private static Column writable(Column column) {
        return column instanceof WideDecimalColumn wide && wide.highs() == null
                ? new WideDecimalColumn(
                        wide.type(),
                        wide.lows(),
                        Arrays.stream(wide.lows()).map(low -> low >> 63).toArray(),
                        wide.nulls())
                : column;
    }
}

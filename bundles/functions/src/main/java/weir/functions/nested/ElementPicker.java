package weir.functions.nested;

import java.util.Arrays;
import java.util.List;
import weir.api.data.ArrayColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;

/** Makes arrays or maps, one after another, out of the values of a column. */
final class ElementPicker {
    private final int[] offsets;
    private final boolean[] nulls;
    private int[] positions;
    private int count;
    private int rows;

    ElementPicker(int size) {
        offsets = new int[size + 1];
        nulls = new boolean[size];
        positions = new int[size + 1];
    }

    /** The columns, which have one type, one after another. */
    static Column concat(List<Column> columns) {
        var all = new ColumnBuilder(
                columns.get(0).type(), columns.stream().mapToInt(Column::size).sum());
        columns.forEach(column -> all.addAll(column, 0, column.size()));
        return all.build();
    }

    void add(int position) {
        if (count == positions.length) {
            positions = Arrays.copyOf(positions, 2 * count);
        }
        positions[count++] = position;
    }

    void addRange(int from, int to) {
        for (int at = from; at < to; at++) {
            add(at);
        }
    }

    /** How many elements the row has so far. */
    int length() {
        return count - offsets[rows];
    }

    /** Ends a row. One that is NULL loses what was added to it. */
    void end(boolean isNull) {
        count = isNull ? offsets[rows] : count;
        nulls[rows] = isNull;
        offsets[++rows] = count;
    }

    ArrayColumn build(Type type, Column values) {
        return new ArrayColumn(type, offsets, values.take(Arrays.copyOf(positions, count)), nulls);
    }
}

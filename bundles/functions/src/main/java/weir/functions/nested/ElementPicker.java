package weir.functions.nested;

import java.util.Arrays;
import java.util.List;
import weir.api.data.ArrayColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.problem.RunException;

/** Makes arrays or maps, one after another, out of the values of a column. */
final class ElementPicker {
    /** Bounds what a few nested calls, each of which doubles an array, can take of the heap. */
    static final int MOST_ELEMENTS = 1_000_000;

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
        if (count - offsets[rows] == MOST_ELEMENTS) {
            throw new RunException(
                    "an array would have more than a million elements; UNNEST its parts instead of joining them");
        }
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

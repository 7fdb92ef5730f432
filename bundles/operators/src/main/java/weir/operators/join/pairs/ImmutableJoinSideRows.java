package weir.operators.join.pairs;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.support.slots.SlottedRowStore;

/** Rows that are all there from the start, in their own columns. A row's slot is its number. */
public final class ImmutableJoinSideRows implements JoinSideRows {
    private final IntFunction<Column> columns;
    private final int size;
    private int[] matches = {};

    /** @param columns by their numbers. If {@link SlottedRowStore#NONE} will be read, they have a {@link #nullRow} after the others */
    public ImmutableJoinSideRows(IntFunction<Column> columns, int size) {
        this.columns = columns;
        this.size = size;
    }

    public static Batch nullRow(List<Type> types) {
        return Batch.at(
                0, types.stream().map(type -> Column.repeat(type, null, 1)).toList(), 1);
    }

    public int size() {
        return size;
    }

    @Override
    public List<Column> columns(int[] wanted, int[] slots) {
        boolean eachOnce = slots.length == size;
        int lacking = 0;
        for (int row = 0; row < slots.length; row++) {
            eachOnce &= slots[row] == row;
            lacking |= slots[row];
        }
        int[] rows = lacking < 0 ? slots.clone() : slots;
        for (int row = 0; lacking < 0 && row < rows.length; row++) {
            rows[row] = rows[row] == SlottedRowStore.NONE ? size : rows[row];
        }
        var taken = new ArrayList<Column>(wanted.length);
        for (int index : wanted) {
            Column column = columns.apply(index);
            taken.add(eachOnce && column.size() == size ? column : column.take(rows));
        }
        return taken;
    }

    @Override
    public int[] matches() {
        if (matches.length < size) {
            matches = new int[size];
        }
        return matches;
    }
}

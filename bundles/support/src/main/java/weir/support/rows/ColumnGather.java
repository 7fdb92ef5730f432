package weir.support.rows;

import java.util.Arrays;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.RowColumn;

/** Picks values out of a column of any type. */
public final class ColumnGather {
    private ColumnGather() {}

    /** A field, which is NULL where the row is. */
    public static Column fieldOf(RowColumn rows, int index) {
        if (rows.nulls() == null) {
            return rows.fields().get(index);
        }
        var positions = new int[rows.size()];
        Arrays.setAll(positions, row -> rows.isNull(row) ? -1 : row);
        return takeOrNull(rows.fields().get(index), positions);
    }

    /** As {@link Column#take}, but with NULL for a negative row. */
    public static Column takeOrNull(Column source, int[] rows) {
        int least = 0;
        for (int row : rows) {
            least = Math.min(least, row);
        }
        if (least == 0) {
            return source.take(rows);
        }
        var taken = new ColumnBuilder(source.type(), rows.length);
        for (int row : rows) {
            if (row < 0) {
                taken.addNull();
            } else {
                taken.add(source, row);
            }
        }
        return taken.build();
    }
}

package weir.operators.relational;

import java.util.Arrays;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;

/** All the rows of some windows, one window after the other. */
public final class ClosedWindowBatch {
    private final Batch rows;
    private final int[] boundColumns;
    private final int[] ends;

    /**
     * The groups of all the windows, numbered by window and then by key.
     *
     * @param ofRows each row's group
     * @param firstRows each group's first row
     */
    public record WindowGroups(int[] ofRows, int[] firstRows) {}

    /** @param ends for each window, the number of the row after its last */
    ClosedWindowBatch(Batch rows, int[] boundColumns, int[] ends) {
        this.rows = rows;
        this.boundColumns = boundColumns;
        this.ends = ends;
    }

    public Batch rows() {
        return rows;
    }

    /** The same rows with their bounds alone. */
    public Batch bounds() {
        return rows.with(rows.columns(boundColumns));
    }

    public WindowGroups groupBy(List<Column> keys) {
        var groups = new int[rows.size()];
        var firstRows = new int[rows.size()];
        int count = 0;
        long[] byKey = null;
        int start = 0;
        for (int end : ends) {
            if (haveOneKey(keys, start, end)) {
                Arrays.fill(groups, start, end, count);
                firstRows[count++] = start;
            } else {
                byKey = byKey == null ? ranksAndRows(keys) : byKey;
                Arrays.sort(byKey, start, end);
                for (int place = start; place < end; place++) {
                    if (place == start || byKey[place] >> Integer.SIZE != byKey[place - 1] >> Integer.SIZE) {
                        firstRows[count++] = (int) byKey[place];
                    }
                    groups[(int) byKey[place]] = count - 1;
                }
            }
            start = end;
        }
        return new WindowGroups(groups, Arrays.copyOf(firstRows, count));
    }

    private static boolean haveOneKey(List<Column> keys, int start, int end) {
        for (int row = start + 1; row < end; row++) {
            if (WindowBounds.differ(keys, start, row)) {
                return false;
            }
        }
        return true;
    }

    /** For each row, the rank of its key in the upper half, and its number in the lower. */
    private long[] ranksAndRows(List<Column> keys) {
        var index = new KeyIndex(keys.stream().map(Column::type).toList());
        int[] ids = index.add(keys, rows.size());
        int[] order = RowSorter.byColumns(index.keys(), index.size());
        var ranks = new long[order.length];
        for (int rank = 0; rank < order.length; rank++) {
            ranks[order[rank]] = rank;
        }
        var both = new long[ids.length];
        Arrays.setAll(both, row -> ranks[ids[row]] << Integer.SIZE | row);
        return both;
    }
}

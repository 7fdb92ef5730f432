package weir.operators.rank;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.algebra.Rank;
import weir.api.data.Column;
import weir.support.keys.SortKeyPrefixes;
import weir.support.slots.SlottedRowStore;

/** An order of stored rows by some of their columns. */
public final class RankRowOrder {
    private final Rank.Key[] keys;
    private final int[] columns;

    /** @param columns for each key, the column that holds its values */
    RankRowOrder(List<Rank.Key> keys, int[] columns) {
        this.keys = keys.toArray(Rank.Key[]::new);
        this.columns = columns;
    }

    /** For rows that are nothing but their keys. */
    public RankRowOrder(List<Rank.Key> keys) {
        this(keys, IntStream.range(0, keys.size()).toArray());
    }

    public int compare(SlottedRowStore rows, int slot, SlottedRowStore others, int otherSlot) {
        for (int key = 0; key < columns.length; key++) {
            int column = columns[key];
            int ascending = rows.compare(slot, column, others, otherSlot);
            if (ascending != 0) {
                boolean involvesNull = rows.isNull(slot, column) || others.isNull(otherSlot, column);
                return (involvesNull ? keys[key].nullsFirst() : keys[key].descending()) ? -ascending : ascending;
            }
        }
        return 0;
    }

    /** For each row, 64 bits without a sign that are in this order as far as they differ. */
    public long[] prefixes(List<Column> rows, int size) {
        if (columns.length == 0) {
            return new long[size];
        }
        Column first = rows.get(columns[0]);
        long[] prefixes = SortKeyPrefixes.of(first);
        for (int row = 0; keys[0].descending() && row < size; row++) {
            prefixes[row] = ~prefixes[row];
        }
        boolean[] nulls = first.nulls();
        for (int row = 0; nulls != null && row < size; row++) {
            prefixes[row] = !nulls[row] ? prefixes[row] : keys[0].nullsFirst() ? 0 : -1;
        }
        return prefixes;
    }

    /** The same, such that those of different batches can be compared. */
    long[] lastingPrefixes(List<Column> rows, int size) {
        return columns.length > 0
                        && SortKeyPrefixes.dependOnOtherRows(
                                rows.get(columns[0]).type())
                ? new long[size]
                : prefixes(rows, size);
    }
}

package weir.api.data;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The rows of each value of a column, for one that many filters search. Any thread may read it. */
final class InvertedIndex {
    /** Making it costs about as much as this many searches. */
    static final int WORTH_IT = 6;

    private static final int[] NONE = {};

    private final Map<Object, int[]> rows;

    InvertedIndex(Column column) {
        var lists = new HashMap<Object, int[]>();
        for (int row = 0; row < column.size(); row++) {
            Object value = column.value(row);
            if (value != null) {
                int[] list = lists.get(value);
                if (list == null || list[0] == list.length - 1) {
                    list = list == null ? new int[4] : Arrays.copyOf(list, 4 * list.length);
                    lists.put(value, list);
                }
                list[++list[0]] = row;
            }
        }
        lists.replaceAll((value, counted) -> Arrays.copyOfRange(counted, 1, counted[0] + 1));
        rows = lists;
    }

    int[] of(Object value) {
        return rows.getOrDefault(value, NONE);
    }
}

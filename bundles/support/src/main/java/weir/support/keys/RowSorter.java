package weir.support.keys;

import java.util.List;
import java.util.function.IntBinaryOperator;
import weir.api.data.Column;

/** Stable sorts that give the rows' indexes in order, ready for {@link weir.api.data.Batch#take}. */
public final class RowSorter {
    /** Fewer rows than this are sorted faster by comparing them. */
    private static final int LEAST_FOR_RADIX = 64;

    private RowSorter() {}

    /** Ascending by each column in turn, with NULLs last. */
    public static int[] byColumns(List<Column> columns, int rows) {
        IntBinaryOperator comparison = (left, right) -> {
            int order = 0;
            for (int index = 0; order == 0 && index < columns.size(); index++) {
                Column column = columns.get(index);
                order = column.compare(left, column, right);
            }
            return order;
        };
        return rows < LEAST_FOR_RADIX || columns.isEmpty()
                ? by(rows, comparison)
                : byPrefixes(SortKeyPrefixes.of(columns.get(0)), comparison);
    }

    /**
     * By a comparison of two rows' indexes, which it needs only for rows with the same prefix.
     *
     * @param prefixes for each row, 64 bits without a sign that agree with the comparison as far as they differ. They may be overwritten
     */
    public static int[] byPrefixes(long[] prefixes, IntBinaryOperator comparison) {
        int rows = prefixes.length;
        if (rows < LEAST_FOR_RADIX) {
            return by(rows, comparison);
        }
        int[] order = RadixSort.sort(prefixes);
        var spare = new int[rows];
        for (int from = 0, to = 1; to <= rows; to++) {
            if (to == rows || prefixes[to] != prefixes[from]) {
                sort(order, spare, from, to, comparison);
                from = to;
            }
        }
        return order;
    }

    public static int[] byTime(long[] times) {
        long earliest = Long.MAX_VALUE;
        long latest = Long.MIN_VALUE;
        boolean sorted = true;
        for (long time : times) {
            sorted &= time >= latest;
            earliest = Math.min(earliest, time);
            latest = Math.max(latest, time);
        }
        if (sorted) {
            return asTheyAre(times.length);
        }
        if (times.length < LEAST_FOR_RADIX) {
            return by(times.length, (left, right) -> Long.compare(times[left], times[right]));
        }
        var since = new long[times.length];
        for (int row = 0; row < since.length; row++) {
            since[row] = times[row] - earliest;
        }
        return RadixSort.sort(since);
    }

    /** By a comparison of two rows' indexes. Rows that are in order already cost one comparison each. */
    public static int[] by(int rows, IntBinaryOperator comparison) {
        int[] order = asTheyAre(rows);
        sort(order, new int[rows], 0, rows, comparison);
        return order;
    }

    static int[] asTheyAre(int rows) {
        var order = new int[rows];
        for (int row = 0; row < rows; row++) {
            order[row] = row;
        }
        return order;
    }

    private static void sort(int[] order, int[] spare, int start, int end, IntBinaryOperator comparison) {
        for (int width = 1; width < end - start; width *= 2) {
            for (int from = start; from + width < end; from += 2 * width) {
                merge(order, spare, from, from + width, Math.min(from + 2 * width, end), comparison);
            }
        }
    }

    private static void merge(int[] order, int[] spare, int from, int middle, int to, IntBinaryOperator comparison) {
        if (comparison.applyAsInt(order[middle - 1], order[middle]) <= 0) {
            return;
        }
        System.arraycopy(order, from, spare, from, middle - from);
        for (int left = from, right = middle, next = from; left < middle; next++) {
            boolean leftFirst = right == to || comparison.applyAsInt(spare[left], order[right]) <= 0;
            order[next] = leftFirst ? spare[left++] : order[right++];
        }
    }
}

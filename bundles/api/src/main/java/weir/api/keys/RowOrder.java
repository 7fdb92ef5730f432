package weir.api.keys;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;

/** Stable sorts that give the rows' indexes in order, ready for {@link Batch#take}. */
public final class RowOrder {
    private RowOrder() {}

    /** Ascending by each column in turn, with NULLs last. */
    public static int[] byColumns(List<Column> columns, int rows) {
        return by(rows, (left, right) -> {
            int order = 0;
            for (int index = 0; order == 0 && index < columns.size(); index++) {
                Column column = columns.get(index);
                order = column.compare(left, column, right);
            }
            return order;
        });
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
            return IntStream.range(0, times.length).toArray();
        }
        int indexBits = Integer.SIZE - Integer.numberOfLeadingZeros(times.length);
        if (Long.numberOfLeadingZeros(latest - earliest) <= indexBits) {
            return by(times.length, (left, right) -> Long.compare(times[left], times[right]));
        }
        // A time and its index fit one long, which sorts several times faster.
        var packed = new long[times.length];
        for (int row = 0; row < packed.length; row++) {
            packed[row] = ((times[row] - earliest) << indexBits) | row;
        }
        Arrays.sort(packed);
        var order = new int[packed.length];
        Arrays.setAll(order, place -> (int) (packed[place] & ((1L << indexBits) - 1)));
        return order;
    }

    /** By a comparison of two rows' indexes. Rows that are in order already cost one comparison each. */
    public static int[] by(int rows, IntBinaryOperator comparison) {
        int[] order = IntStream.range(0, rows).toArray();
        var spare = new int[rows];
        for (int width = 1; width < rows; width *= 2) {
            for (int from = 0; from + width < rows; from += 2 * width) {
                merge(order, spare, from, from + width, Math.min(from + 2 * width, rows), comparison);
            }
        }
        return order;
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

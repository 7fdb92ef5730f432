package weir.operators.window;

import java.util.function.IntPredicate;
import weir.support.slots.IntDeque;

/**
 * Finds the rows of a partition whose watched number is least or greatest. It keeps the rows that are below all later ones, and those that are
 * above all later ones: the last row beyond any limit is among those.
 */
final class WindowMinMaxTracker {
    final int watched;

    private final RowWindowPartition partition;

    /** Each has the positions of rows, oldest first. A position is an index plus {@link #evicted}, and may wrap around. */
    private final IntDeque lows = new IntDeque();

    private final IntDeque highs = new IntDeque();
    private int evicted;

    /** How many of the first rows it has seen. */
    private int seen;

    WindowMinMaxTracker(RowWindowPartition partition, int watched) {
        this.partition = partition;
        this.watched = watched;
    }

    boolean hasSeen(int index) {
        return index < seen;
    }

    /** The number of rows up to the last that passes a test of outliers. If there are any, {@link #evictedAmongFirst} must follow. */
    int rowsToLastPassing(IntPredicate test) {
        for (; seen < partition.size(); seen++) {
            append(lows, 1, seen);
            append(highs, -1, seen);
        }
        return Math.max(rowsToLastPassing(lows, test), rowsToLastPassing(highs, test));
    }

    /** Of so many first rows, only so many are left. */
    void evictedAmongFirst(int rows, int left) {
        evicted += rows - left;
        seen -= rows - left;
        renewFirst(lows, 1, left);
        renewFirst(highs, -1, left);
    }

    private int rowsToLastPassing(IntDeque chain, IntPredicate test) {
        int rows = 0;
        while (!chain.isEmpty() && test.test(chain.get(0) - evicted)) {
            rows = chain.removeFirst() - evicted + 1;
        }
        return rows;
    }

    private void append(IntDeque chain, int sign, int index) {
        while (!chain.isEmpty()
                && sign * partition.compare(chain.get(chain.size() - 1) - evicted, index, watched) >= 0) {
            chain.removeLast();
        }
        chain.add(index + evicted);
    }

    private void renewFirst(IntDeque chain, int sign, int rows) {
        while (!chain.isEmpty() && chain.get(0) - evicted < rows) {
            chain.removeFirst();
        }
        for (int index = rows - 1; index >= 0; index--) {
            if (chain.isEmpty() || sign * partition.compare(index, chain.get(0) - evicted, watched) < 0) {
                chain.addFirst(index + evicted);
            }
        }
    }
}

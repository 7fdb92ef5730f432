package weir.sketches.synopsis;

import java.util.Arrays;

/** Numbers that are sorted when they are read. An array that it takes or gives is never written to again. */
final class LazilySortedLongs {
    private static final long[] NONE = {};
    private static final int FIRST_CAPACITY = 4;

    /** Its own fields and the headers of its arrays. */
    private static final int OWN_BYTES = 56;

    private long[] sorted = NONE;
    private long[] pending = NONE;
    private int pendingCount;

    void add(long number) {
        if (pendingCount == pending.length) {
            pending = Arrays.copyOf(pending, Math.max(FIRST_CAPACITY, 2 * pendingCount));
        }
        pending[pendingCount++] = number;
    }

    void addAll(long[] ascending) {
        sorted = merged(sorted, ascending);
    }

    void replaceWith(long[] ascending) {
        sorted = ascending;
        pending = NONE;
        pendingCount = 0;
    }

    int size() {
        return sorted.length + pendingCount;
    }

    int pendingCount() {
        return pendingCount;
    }

    /** Whether a number is among those that are sorted already. */
    boolean hasSorted(long number) {
        return Arrays.binarySearch(sorted, number) >= 0;
    }

    long[] ascending() {
        if (pendingCount > 0) {
            long[] added = Arrays.copyOf(pending, pendingCount);
            Arrays.sort(added);
            replaceWith(merged(sorted, added));
        }
        return sorted;
    }

    int countUpTo(long greatest) {
        long[] numbers = ascending();
        int low = 0;
        for (int high = numbers.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (numbers[middle] <= greatest) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    long footprint() {
        return OWN_BYTES + (long) (sorted.length + pending.length) * Long.BYTES;
    }

    private static long[] merged(long[] left, long[] right) {
        if (left.length == 0 || right.length == 0) {
            return left.length == 0 ? right : left;
        }
        var all = new long[left.length + right.length];
        int fromLeft = 0;
        int fromRight = 0;
        for (int place = 0; place < all.length; place++) {
            boolean takesLeft =
                    fromRight == right.length || (fromLeft < left.length && left[fromLeft] <= right[fromRight]);
            all[place] = takesLeft ? left[fromLeft++] : right[fromRight++];
        }
        return all;
    }
}

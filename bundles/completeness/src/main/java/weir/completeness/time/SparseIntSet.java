package weir.completeness.time;

import java.util.Arrays;

/** A set of small numbers that is cheap to add to, to go through and to empty, however few it has. */
public final class SparseIntSet {
    private static final int[] NONE = {};

    private long[] bits = {};
    private int[] numbers = new int[8];
    private int size;

    /** Tells whether it is new. */
    public boolean add(int number) {
        int word = number >> 6;
        if (word >= bits.length) {
            bits = Arrays.copyOf(bits, 2 * word + 1);
        }
        if ((bits[word] & (1L << number)) == 0) {
            bits[word] |= 1L << number;
            if (size == numbers.length) {
                numbers = Arrays.copyOf(numbers, 2 * size);
            }
            numbers[size++] = number;
            return true;
        }
        return false;
    }

    /** Empties it, and gives what it had, in order. */
    public int[] take() {
        if (size == 0) {
            return NONE;
        }
        int[] taken = Arrays.copyOf(numbers, size);
        if (size <= Math.max(8, bits.length / 8)) {
            Arrays.sort(taken);
        } else {
            for (int word = 0, next = 0; word < bits.length; word++) {
                for (long left = bits[word]; left != 0; left &= left - 1) {
                    taken[next++] = (word << 6) + Long.numberOfTrailingZeros(left);
                }
            }
        }
        for (int number : taken) {
            bits[number >> 6] = 0;
        }
        size = 0;
        return taken;
    }
}

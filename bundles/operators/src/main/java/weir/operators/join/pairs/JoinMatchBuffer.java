package weir.operators.join.pairs;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Pairs of a left and a right slot, each with the time and the sign of its result, and the side whose row gave rise to it. */
final class JoinMatchBuffer {
    private static final int RETRACTION = 2;

    int[] left;
    int[] right;
    long[] times;
    private byte[] marks;
    int size;

    JoinMatchBuffer(int capacity) {
        left = new int[capacity];
        right = new int[capacity];
        times = new long[capacity];
        marks = new byte[capacity];
    }

    void add(int side, int slot, int otherSlot, long time, boolean retraction) {
        if (size == left.length) {
            grow();
        }
        left[size] = side == CompiledJoinCondition.LEFT ? slot : otherSlot;
        right[size] = side == CompiledJoinCondition.LEFT ? otherSlot : slot;
        times[size] = time;
        marks[size++] = (byte) (retraction ? side | RETRACTION : side);
    }

    int side(int pair) {
        return marks[pair] & ~RETRACTION;
    }

    int slot(int side, int pair) {
        return side == CompiledJoinCondition.LEFT ? left[pair] : right[pair];
    }

    boolean isRetraction(int pair) {
        return (marks[pair] & RETRACTION) != 0;
    }

    /** Null if there is none. */
    boolean @Nullable [] retractions() {
        int any = 0;
        for (int pair = 0; pair < size; pair++) {
            any |= marks[pair];
        }
        if ((any & RETRACTION) == 0) {
            return null;
        }
        var retractions = new boolean[size];
        for (int pair = 0; pair < size; pair++) {
            retractions[pair] = isRetraction(pair);
        }
        return retractions;
    }

    /** A copy whose arrays are full. */
    JoinMatchBuffer take(int[] pairs) {
        var taken = new JoinMatchBuffer(pairs.length);
        for (int index = 0; index < pairs.length; index++) {
            int pair = pairs[index];
            taken.left[index] = left[pair];
            taken.right[index] = right[pair];
            taken.times[index] = times[pair];
            taken.marks[index] = marks[pair];
        }
        taken.size = pairs.length;
        return taken;
    }

    /** Makes its arrays full. */
    JoinMatchBuffer trimmed() {
        if (size < left.length) {
            resize(size);
        }
        return this;
    }

    private void grow() {
        resize(2 * size + 1);
    }

    private void resize(int capacity) {
        left = Arrays.copyOf(left, capacity);
        right = Arrays.copyOf(right, capacity);
        times = Arrays.copyOf(times, capacity);
        marks = Arrays.copyOf(marks, capacity);
    }
}

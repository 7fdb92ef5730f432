package weir.functions.aggregate;

import java.util.Arrays;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** An accumulator whose groups each have a few words of state, side by side, so that a row touches one cache line. */
abstract class FixedWidthAccumulator implements Accumulator {
    /** A group's words start at its number times the width. A double is held as its bits. */
    long[] words = {};

    private final Type type;
    private final long[] empty;
    private int reserved;

    /** @param empty the words of a group without rows */
    FixedWidthAccumulator(Type type, long... empty) {
        this.type = type;
        this.empty = empty;
    }

    /** Adds the state at {@code from} in the source's words to that at {@code at}. The two may be the same. */
    abstract void mergeAt(int at, long[] source, int from);

    abstract void addResult(int at, ColumnBuilder results);

    @Override
    public final void reserve(int groups) {
        int needed = Math.multiplyExact(groups, empty.length);
        if (needed > words.length) {
            words = Arrays.copyOf(words, Math.max(needed, words.length * 2));
        }
        while (reserved < groups) {
            clear(reserved++);
        }
    }

    @Override
    public final void merge(int group, Accumulator source, int sourceGroup) {
        mergeAt(group * empty.length, ((FixedWidthAccumulator) source).words, sourceGroup * empty.length);
    }

    @Override
    public final void combine(int[] steps, int from, int to) {
        long[] state = words;
        int width = empty.length;
        for (int step = from; step < to; step += STEP_LENGTH) {
            int at = steps[step] * width;
            int earlier = steps[step + 1] * width;
            for (int word = 0; word < width; word++) {
                state[at + word] = state[earlier + word];
            }
            mergeAt(at, state, steps[step + 2] * width);
        }
    }

    @Override
    public final boolean hasFixedSize() {
        return true;
    }

    @Override
    public final boolean ignoresOrder() {
        return true;
    }

    @Override
    public final void clear(int group) {
        System.arraycopy(empty, 0, words, group * empty.length, empty.length);
    }

    @Override
    public final Column results(int[] groups) {
        var results = new ColumnBuilder(type, groups.length);
        for (int group : groups) {
            addResult(group * empty.length, results);
        }
        return results.build();
    }

    @Override
    public final void save(StateWriter out) {
        out.writeLongs(Arrays.copyOf(words, reserved * empty.length));
    }

    @Override
    public final void restore(StateReader in) {
        words = in.readLongs();
        reserved = words.length / empty.length;
    }

    @Override
    public final long footprint() {
        return (long) words.length * Long.BYTES;
    }

    static double real(long[] words, int index) {
        return Double.longBitsToDouble(words[index]);
    }

    static void setReal(long[] words, int index, double value) {
        words[index] = Double.doubleToRawLongBits(value);
    }
}

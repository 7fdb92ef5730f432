package weir.functions.aggregate;

import java.util.Arrays;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/** For each group, side by side: a count, a sum, and what its additions have rounded away. */
final class CompensatedSums implements Stateful {
    static final int COUNT = 0;
    static final int SUM = 1;
    static final int ROUNDED_AWAY = 2;
    static final int WIDTH = 3;

    /** A loop reads it once, for {@link #add}. It is replaced as groups are reserved. */
    double[] state = {};

    private int groups;

    static void add(double[] state, int group, double value) {
        state[group * WIDTH + COUNT]++;
        addTo(state, group * WIDTH, value);
    }

    int groups() {
        return groups;
    }

    void reserve(int wanted) {
        groups = Math.max(groups, wanted);
        if (Math.multiplyExact(groups, WIDTH) > state.length) {
            state = Arrays.copyOf(state, Math.max(groups * WIDTH, 2 * state.length));
        }
    }

    void merge(int group, CompensatedSums source, int sourceGroup) {
        int at = group * WIDTH;
        int from = sourceGroup * WIDTH;
        state[at + COUNT] += source.state[from + COUNT];
        state[at + ROUNDED_AWAY] += source.state[from + ROUNDED_AWAY];
        addTo(state, at, source.state[from + SUM]);
    }

    /** As {@link Accumulator#combine}. */
    void combine(int[] steps, int from, int to) {
        double[] sums = state;
        for (int step = from; step < to; step += Accumulator.STEP_LENGTH) {
            int at = steps[step] * WIDTH;
            int earlier = steps[step + 1] * WIDTH;
            sums[at + COUNT] = sums[earlier + COUNT];
            sums[at + SUM] = sums[earlier + SUM];
            sums[at + ROUNDED_AWAY] = sums[earlier + ROUNDED_AWAY];
            merge(steps[step], this, steps[step + 2]);
        }
    }

    void clear(int group) {
        Arrays.fill(state, group * WIDTH, (group + 1) * WIDTH, 0);
    }

    double count(int group) {
        return state[group * WIDTH + COUNT];
    }

    double sum(int group) {
        double sum = state[group * WIDTH + SUM];
        return Double.isFinite(sum) ? sum + state[group * WIDTH + ROUNDED_AWAY] : sum;
    }

    @Override
    public void save(StateWriter out) {
        out.writeDoubles(Arrays.copyOf(state, groups * WIDTH));
    }

    @Override
    public void restore(StateReader in) {
        state = in.readDoubles();
        groups = state.length / WIDTH;
    }

    @Override
    public long footprint() {
        return (long) state.length * Double.BYTES;
    }

    private static void addTo(double[] state, int at, double value) {
        double before = state[at + SUM];
        double sum = before + value;
        state[at + SUM] = sum;
        state[at + ROUNDED_AWAY] += ExactSum.roundedAway(before, value, sum);
    }
}

package weir.functions.aggregate;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.InvertibleAccumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** MEDIAN and PERCENTILE, exactly: it keeps every value. */
final class ExactQuantileAccumulator implements Accumulator {
    private static final double[] NONE = {};

    /** Two sizes, a reference and an array's header. */
    private static final int GROUP_BYTES = 28;

    /** So many are put among the sorted values one by one. */
    private static final int FEW_NEW_VALUES = 16;

    private final double fraction;
    private double[][] values = {};
    private int[] sizes = {};

    /** For each group, how many of its first values are in order. */
    private int[] sorted = {};

    private long capacity;
    private int reserved;

    ExactQuantileAccumulator(double fraction) {
        this.fraction = fraction;
    }

    @Override
    public void reserve(int groups) {
        if (groups > sizes.length) {
            sizes = Arrays.copyOf(sizes, Math.max(groups, sizes.length * 2));
            values = Arrays.copyOf(values, sizes.length);
            sorted = Arrays.copyOf(sorted, sizes.length);
        }
        while (reserved < groups) {
            values[reserved++] = NONE;
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        var column = (DoubleColumn) arguments.column(0);
        for (int row = 0; row < groups.length; row++) {
            if (!column.isNull(row)) {
                int group = groups[row];
                makeRoom(group, 1);
                values[group][sizes[group]++] = column.get(row);
            }
        }
    }

    @Override
    public Optional<InvertibleAccumulator> invertible() {
        return Optional.of(new InvertibleQuantileAccumulator(fraction));
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        var other = (ExactQuantileAccumulator) source;
        append(group, other.values[sourceGroup], other.sizes[sourceGroup]);
    }

    private void append(int group, double[] more, int count) {
        makeRoom(group, count);
        System.arraycopy(more, 0, values[group], sizes[group], count);
        sizes[group] += count;
    }

    private void makeRoom(int group, int more) {
        int length = values[group].length;
        int needed = Math.addExact(sizes[group], more);
        if (needed > length) {
            values[group] = Arrays.copyOf(values[group], Math.max(needed, length * 2));
            capacity += values[group].length - length;
        }
    }

    @Override
    public boolean ignoresOrder() {
        return true;
    }

    @Override
    public void clear(int group) {
        capacity -= values[group].length;
        values[group] = NONE;
        sizes[group] = 0;
        sorted[group] = 0;
    }

    @Override
    public Column results(int[] groups) {
        var results = new ColumnBuilder(Type.DOUBLE, groups.length);
        for (int group : groups) {
            if (sizes[group] == 0) {
                results.addNull();
                continue;
            }
            double[] inOrder = sort(group);
            results.addDouble(quantile(fraction, sizes[group], rank -> inOrder[rank]));
        }
        return results.build();
    }

    /** In place, since the order means nothing. */
    private double[] sort(int group) {
        double[] all = values[group];
        if (sizes[group] - sorted[group] > FEW_NEW_VALUES) {
            Arrays.sort(all, 0, sizes[group]);
        } else {
            for (int next = sorted[group]; next < sizes[group]; next++) {
                double value = all[next];
                int found = Arrays.binarySearch(all, 0, next, value);
                int place = found < 0 ? -found - 1 : found;
                System.arraycopy(all, place, all, place + 1, next - place);
                all[place] = value;
            }
        }
        sorted[group] = sizes[group];
        return all;
    }

    /** Of at least one value. */
    static double quantile(double fraction, int size, IntToDoubleFunction byRank) {
        double position = fraction * (size - 1);
        int below = (int) position;
        return interpolate(
                byRank.applyAsDouble(below), byRank.applyAsDouble((int) Math.ceil(position)), position - below);
    }

    private static double interpolate(double low, double high, double share) {
        if (low == high) {
            return low;
        }
        return Double.isFinite(high - low) ? low + share * (high - low) : low * (1 - share) + high * share;
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(reserved);
        for (int group = 0; group < reserved; group++) {
            out.writeDoubles(Arrays.copyOf(values[group], sizes[group]));
        }
    }

    @Override
    public void restore(StateReader in) {
        reserve(in.readInt());
        for (int group = 0; group < reserved; group++) {
            double[] saved = in.readDoubles();
            append(group, saved, saved.length);
        }
    }

    @Override
    public long footprint() {
        return capacity * Double.BYTES + (long) sizes.length * GROUP_BYTES;
    }
}

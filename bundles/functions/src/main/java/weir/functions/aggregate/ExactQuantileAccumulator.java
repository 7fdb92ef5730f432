package weir.functions.aggregate;

import java.util.Arrays;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** MEDIAN and PERCENTILE, exactly: it keeps every value. */
final class ExactQuantileAccumulator implements Accumulator {
    private static final double[] NONE = {};

    /** A size, a reference and an array's header. */
    private static final int GROUP_BYTES = 24;

    private final double fraction;
    private double[][] values = {};
    private int[] sizes = {};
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
    public void clear(int group) {
        capacity -= values[group].length;
        values[group] = NONE;
        sizes[group] = 0;
    }

    @Override
    public Column results(int[] groups) {
        var results = new ColumnBuilder(Type.DOUBLE, groups.length);
        for (int group : groups) {
            if (sizes[group] == 0) {
                results.addNull();
                continue;
            }
            // In place: the order means nothing, and values that stay sorted are quick to sort again.
            double[] sorted = values[group];
            Arrays.sort(sorted, 0, sizes[group]);
            double position = fraction * (sizes[group] - 1);
            int below = (int) position;
            results.addDouble(interpolate(sorted[below], sorted[(int) Math.ceil(position)], position - below));
        }
        return results.build();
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

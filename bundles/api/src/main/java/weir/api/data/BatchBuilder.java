package weir.api.data;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch that grows, to gather output or to hold rows back. What it gives out never changes, so it can go on growing. */
public final class BatchBuilder {
    private final List<ColumnBuilder> columns;
    private long[] times;
    private boolean @Nullable [] retractions;
    private int size;

    public BatchBuilder(List<Type> types) {
        this(types, 0);
    }

    public BatchBuilder(List<Type> types, int capacity) {
        columns = types.stream().map(type -> new ColumnBuilder(type, capacity)).toList();
        times = new long[capacity];
    }

    public int size() {
        return size;
    }

    public long time(int row) {
        return times[row];
    }

    /** Adds an insertion of boxed values, for code off the hot path. */
    public void addRow(long time, List<? extends @Nullable Object> values) {
        reserve(1);
        for (int index = 0; index < columns.size(); index++) {
            columns.get(index).addValue(values.get(index));
        }
        times[size++] = time;
    }

    public void addAll(Batch source) {
        addAll(source, 0, source.size());
    }

    /** Adds the source's rows {@code [from, to)}. */
    public void addAll(Batch source, int from, int to) {
        reserve(to - from);
        for (int index = 0; index < columns.size(); index++) {
            columns.get(index).addAll(source.column(index), from, to);
        }
        System.arraycopy(source.times(), from, times, size, to - from);
        boolean[] signs = source.retractions();
        if (signs != null) {
            retractions = retractions == null ? new boolean[times.length] : retractions;
            System.arraycopy(signs, from, retractions, size, to - from);
        }
        size += to - from;
    }

    /** The given rows of those added so far. */
    public Batch take(int[] rows) {
        return new Batch(
                columns.stream().map(column -> column.take(rows)).toList(),
                LongColumn.take(times, rows),
                NullMasks.take(retractions, rows));
    }

    public Batch build() {
        return new Batch(
                columns.stream().map(ColumnBuilder::build).toList(),
                size == times.length ? times : Arrays.copyOf(times, size),
                NullMasks.slice(retractions, 0, size));
    }

    /** An estimate of the heap that it holds, in bytes. */
    public long footprint() {
        long bytes = (long) times.length * Long.BYTES;
        for (ColumnBuilder column : columns) {
            bytes += column.footprint();
        }
        return bytes;
    }

    private void reserve(int more) {
        if (size + more > times.length) {
            times = Arrays.copyOf(times, Math.max(size + more, times.length * 2));
            retractions = NullMasks.slice(retractions, 0, times.length);
        }
    }
}

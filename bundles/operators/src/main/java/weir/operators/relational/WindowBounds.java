package weir.operators.relational;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.support.rows.BoxedRow;
import weir.support.rows.SortedStateMap;

/** One window: the event time of its rows, and the values of its bounds. */
public record WindowBounds(long time, BoxedRow bounds) implements Comparable<WindowBounds> {
    /** Where there is no window. */
    public static final WindowBounds NONE = new WindowBounds(0, BoxedRow.EMPTY);

    /** Of a window that steps by rows, the place of its number among the bounds. Its partition's keys follow. */
    public static final int NUMBER = 2;

    public static WindowBounds of(Span window, Slicing slicing) {
        return new WindowBounds(
                window.end() - 1, BoxedRow.ofValues(window.start() - slicing.shift(), window.end() - slicing.shift()));
    }

    public static SortedStateMap.KeyCodec<WindowBounds> keys(List<Type> bounds) {
        SortedStateMap.KeyCodec<BoxedRow> rows = SortedStateMap.KeyCodec.rows(bounds);
        return new SortedStateMap.KeyCodec<>(
                (out, frame) -> {
                    out.writeLong(frame.time);
                    rows.writer().accept(out, frame.bounds);
                },
                in -> new WindowBounds(in.readLong(), rows.reader().apply(in)));
    }

    /** Hands over each run of rows that share a window. */
    public static void split(Batch rows, int[] boundColumns, BiConsumer<WindowBounds, Batch> taker) {
        List<Column> bounds = rows.columns(boundColumns);
        long[] times = rows.times();
        if (times.length > 0 && areAlike(times) && bounds.stream().allMatch(WindowBounds::isConstantNumber)) {
            taker.accept(new WindowBounds(times[0], BoxedRow.of(bounds, 0)), rows);
            return;
        }
        int from = 0;
        for (int to = 1; to <= times.length; to++) {
            if (to == times.length || times[to] != times[from] || differ(bounds, from, to)) {
                taker.accept(new WindowBounds(times[from], BoxedRow.of(bounds, from)), rows.slice(from, to));
                from = to;
            }
        }
    }

    private static boolean isConstantNumber(Column column) {
        return column instanceof LongColumn longs && longs.nulls() == null && areAlike(longs.values());
    }

    private static boolean areAlike(long[] values) {
        long first = values[0];
        long differing = 0;
        for (long value : values) {
            differing |= value ^ first;
        }
        return differing == 0;
    }

    static boolean differ(List<Column> columns, int one, int other) {
        for (Column column : columns) {
            if (column.compare(one, column, other) != 0) {
                return true;
            }
        }
        return false;
    }

    /** The bounds, repeated for some rows. */
    public List<Column> columns(List<Type> types, int rows) {
        return IntStream.range(0, types.size())
                .mapToObj(index -> Column.repeat(types.get(index), bounds.get(index), rows))
                .toList();
    }

    /** The keys of its partition, if each partition has windows of its own. */
    public BoxedRow partition() {
        return bounds.size() > NUMBER ? bounds.slice(NUMBER + 1, bounds.size()) : BoxedRow.EMPTY;
    }

    @Override
    public int compareTo(WindowBounds other) {
        int order = Long.compare(time, other.time);
        if (order == 0 && bounds.size() > NUMBER) {
            order = bounds.compareAt(NUMBER, other.bounds);
        }
        return order == 0 ? bounds.compareTo(other.bounds) : order;
    }
}

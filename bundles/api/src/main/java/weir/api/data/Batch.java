package weir.api.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows, column by column. Each has an event time, and a sign: it is an insertion, or retracts an earlier equal row. */
public final class Batch {
    private final List<Column> columns;
    private final long[] times;
    private final boolean @Nullable [] retractions;
    private final int @Nullable [] moments;

    /** A batch of insertions. */
    public Batch(List<? extends Column> columns, long[] times) {
        this(columns, times, null);
    }

    public Batch(List<? extends Column> columns, long[] times, boolean @Nullable [] retractions) {
        this(columns, times, retractions, null);
    }

    private Batch(
            List<? extends Column> columns, long[] times, boolean @Nullable [] retractions, int @Nullable [] moments) {
        if (moments != null && moments.length != times.length) {
            throw new IllegalArgumentException(moments.length + " moments in a batch of " + times.length);
        }
        this.moments = moments;
        this.columns = List.copyOf(columns);
        this.times = times;
        this.retractions = NullMasks.checked(retractions, times.length);
        for (Column column : this.columns) {
            if (column.size() != times.length) {
                throw new IllegalArgumentException("a column of " + column.size() + " in a batch of " + times.length);
            }
        }
    }

    /** A batch of insertions that share one event time. */
    public static Batch at(long time, List<? extends Column> columns, int size) {
        var times = new long[size];
        Arrays.fill(times, time);
        return new Batch(columns, times);
    }

    public int size() {
        return times.length;
    }

    public boolean isEmpty() {
        return times.length == 0;
    }

    public List<Column> columns() {
        return columns;
    }

    public List<Column> columns(int[] indexes) {
        var chosen = new ArrayList<Column>(indexes.length);
        for (int index : indexes) {
            chosen.add(columns.get(index));
        }
        return chosen;
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public long[] times() {
        return times;
    }

    /** A mask that is true for each retraction, or null, which promises that there is none. */
    public boolean @Nullable [] retractions() {
        return retractions;
    }

    public boolean isRetraction(int row) {
        return retractions != null && retractions[row];
    }

    /**
     * The number of each row's {@linkplain weir.api.operator.Moments moment}, or null. Only the steps that lead to an early result get
     * any. Every batch that is made from this one by its own methods keeps them.
     */
    public int @Nullable [] moments() {
        return moments;
    }

    /** It is 0 if the batch has no moments. */
    public int moment(int row) {
        return moments == null ? 0 : moments[row];
    }

    /** The same rows at other moments, or with none. */
    public Batch withMoments(int @Nullable [] otherMoments) {
        return otherMoments == moments ? this : new Batch(columns, times, retractions, otherMoments);
    }

    /** The boxed values of a row, for code off the hot path. */
    public List<@Nullable Object> row(int row) {
        var values = new ArrayList<@Nullable Object>(columns.size());
        for (Column column : columns) {
            values.add(column.value(row));
        }
        return values;
    }

    /** The same times and signs with other columns. */
    public Batch with(List<? extends Column> otherColumns) {
        return new Batch(otherColumns, times, retractions, moments);
    }

    /** The same rows with more columns at the end. */
    public Batch plus(List<? extends Column> more) {
        var all = new ArrayList<Column>(columns);
        all.addAll(more);
        return with(all);
    }

    /** A copy with the given rows, in the given order. */
    public Batch take(int[] rows) {
        long[] takenTimes = LongColumn.take(times, rows);
        var taken = new ArrayList<Column>(columns.size());
        for (Column column : columns) {
            taken.add(isTime(column) ? new LongColumn(column.type(), takenTimes, null) : column.take(rows));
        }
        return new Batch(taken, takenTimes, NullMasks.take(retractions, rows), momentsOf(rows));
    }

    private int @Nullable [] momentsOf(int[] rows) {
        if (moments == null) {
            return null;
        }
        var taken = new int[rows.length];
        for (int row = 0; row < rows.length; row++) {
            taken[row] = moments[rows[row]];
        }
        return taken;
    }

    /** The rows for which the condition is true; a copy unless that is all of them. */
    public Batch where(BooleanColumn condition) {
        int[] rows = condition.trueRows();
        return rows.length == size() ? this : take(rows);
    }

    /** The rows {@code [from, to)}; a copy unless that is all of them. */
    public Batch slice(int from, int to) {
        if (from == 0 && to == size()) {
            return this;
        }
        long[] slicedTimes = Arrays.copyOfRange(times, from, to);
        var sliced = new ArrayList<Column>(columns.size());
        for (Column column : columns) {
            sliced.add(isTime(column) ? new LongColumn(column.type(), slicedTimes, null) : column.slice(from, to));
        }
        return new Batch(
                sliced,
                slicedTimes,
                NullMasks.slice(retractions, from, to),
                moments == null ? null : Arrays.copyOfRange(moments, from, to));
    }

    /** Whether a column has the very array of the times, so that one copy serves both. */
    private boolean isTime(Column column) {
        return column instanceof LongColumn longs && longs.values() == times && longs.nulls() == null;
    }
}

package weir.engine.runtime.push;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;

/** Rows that were pushed one at a time, gathered into columns. Any threads add, and one takes what is there. A row costs one atomic step. */
final class PushedRowBuffer {
    /** Flags in the state, above the count of rows. */
    private static final int BUSY = 1 << 30;

    private static final int SEALED = 1 << 29;

    private static final int LOOKS_BEFORE_YIELDING = 100;

    private final String stream;
    private final Type[] types;
    private final int capacity;

    /** For each column an array of its type, or of boxed values if that is not a basic one. */
    private final Object[] values;

    /** A mask is made at its first NULL, and published with the count. */
    private final boolean[] @Nullable [] nulls;

    private final AtomicInteger state = new AtomicInteger();
    private int taken;

    PushedRowBuffer(String stream, List<Type> types, int capacity) {
        this.stream = stream;
        this.types = types.toArray(Type[]::new);
        this.capacity = capacity;
        values = types.stream()
                .map(type -> switch (type.kind()) {
                    case BIGINT, TIMESTAMP -> new long[capacity];
                    case DOUBLE -> new double[capacity];
                    case STRING -> new String[capacity];
                    case BOOLEAN -> new boolean[capacity];
                    default -> new Object[capacity];
                })
                .toArray();
        nulls = new boolean[values.length][];
    }

    int capacity() {
        return capacity;
    }

    /**
     * False if it is full or sealed.
     *
     * @throws IllegalArgumentException if a value does not fit its column. Nothing has been added then
     */
    boolean add(@Nullable Object[] row) {
        int count = settled();
        for (; count < capacity && !state.compareAndSet(count, count | BUSY); count = settled()) {
            Thread.onSpinWait();
        }
        if (count >= capacity) {
            return false;
        }
        try {
            fill(row, count);
            count++;
        } finally {
            state.setRelease(count);
        }
        return true;
    }

    /** Lets no more be added. */
    void seal() {
        for (int seen = settled(); !state.compareAndSet(seen, seen | SEALED); seen = settled()) {
            Thread.onSpinWait();
        }
    }

    /** With no other row, it waits for one that is being added. */
    boolean hasRows() {
        return (state.get() & ~(BUSY | SEALED)) > taken || (settled() & ~SEALED) > taken;
    }

    /** Whether any of its rows have been taken. */
    boolean isBegun() {
        return taken > 0;
    }

    boolean isSpent() {
        return state.get() == (SEALED | taken);
    }

    /** The rows that have been added since the last call. */
    List<Column> take() {
        int from = taken;
        taken = state.get() & ~(BUSY | SEALED);
        var columns = new ArrayList<Column>(types.length);
        for (int column = 0; column < types.length; column++) {
            columns.add(slice(column, from, taken));
        }
        return columns;
    }

    /** The state, once no row is half added. */
    private int settled() {
        int seen = state.get();
        for (int looks = 0; (seen & BUSY) != 0; seen = state.get()) {
            if (++looks < LOOKS_BEFORE_YIELDING) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(1);
            }
        }
        return seen;
    }

    private void fill(@Nullable Object[] row, int place) {
        boolean hasNull = false;
        for (int column = 0; column < types.length; column++) {
            Object value = row[column];
            if (value == null) {
                hasNull = true;
            } else if (!put(values[column], place, value)) {
                putConverted(column, place, value);
            }
        }
        if (hasNull) {
            markNulls(row, place);
        }
    }

    private Column slice(int column, int from, int to) {
        Type type = types[column];
        if (!type.isBasic()) {
            return Column.of(
                    type, Arrays.asList((@Nullable Object[]) values[column]).subList(from, to));
        }
        Column whole = switch (type.kind()) {
            case DOUBLE -> new DoubleColumn((double[]) values[column], nulls[column]);
            case STRING -> StringColumn.plain((String[]) values[column]);
            case BOOLEAN -> new BooleanColumn((boolean[]) values[column], nulls[column]);
            default -> new LongColumn(type, (long[]) values[column], nulls[column]);
        };
        return to - from == capacity ? whole : whole.slice(from, to);
    }

    private void putConverted(int column, int place, Object value) {
        try {
            Object boxed = PushedValues.boxed(types[column], value);
            if (values[column] instanceof long[] longs && boxed instanceof Long number) {
                longs[place] = number;
            } else {
                ((@Nullable Object[]) values[column])[place] = boxed;
            }
        } catch (IllegalArgumentException unfit) {
            throw new IllegalArgumentException(
                    "value " + (column + 1) + " of " + stream + " " + unfit.getMessage(), unfit);
        }
    }

    private static boolean put(Object array, int place, Object value) {
        if (array instanceof long[] longs && value instanceof Long number) {
            longs[place] = number;
        } else if (array instanceof String[] texts && value instanceof String text) {
            texts[place] = text;
        } else if (array instanceof double[] doubles && value instanceof Number number) {
            doubles[place] = number.doubleValue();
        } else if (array instanceof boolean[] truths && value instanceof Boolean truth) {
            truths[place] = truth;
        } else {
            return false;
        }
        return true;
    }

    /** A row that was refused may have left a value in the place. */
    private void markNulls(@Nullable Object[] row, int place) {
        for (int column = 0; column < types.length; column++) {
            if (row[column] == null && values[column] instanceof @Nullable Object[] objects) {
                objects[place] = null;
            } else if (row[column] == null) {
                if (nulls[column] == null) {
                    nulls[column] = new boolean[capacity];
                }
                nulls[column][place] = true;
            }
        }
    }
}

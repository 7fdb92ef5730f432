package weir.api.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A column that grows. Each {@code add} must suit the type. What it gives out never changes, so it can go on growing. */
public final class ColumnBuilder {
    private static final int FIRST_CAPACITY = 8;
    /** A string's header, its array's header and a reference, with the text of a typical key. */
    private static final int STRING_BYTES = 64;

    private final Type type;
    private long[] longs = {};
    private double[] doubles = {};
    private boolean[] booleans = {};
    private @Nullable String[] strings = {};
    private boolean @Nullable [] nulls;
    private int capacity;
    private int size;

    public ColumnBuilder(Type type) {
        this(type, 0);
    }

    public ColumnBuilder(Type type, int capacity) {
        this.type = type;
        resize(capacity);
    }

    public int size() {
        return size;
    }

    public void addLong(long value) {
        reserve(1);
        longs[size++] = value;
    }

    public void addDouble(double value) {
        reserve(1);
        doubles[size++] = value;
    }

    public void addBoolean(boolean value) {
        reserve(1);
        booleans[size++] = value;
    }

    public void addString(@Nullable String value) {
        reserve(1);
        strings[size++] = value;
    }

    public void addNull() {
        reserve(1);
        if (type != Type.STRING) {
            mask()[size] = true;
        }
        size++;
    }

    /** Adds a boxed value, of the class that {@link Type} names. */
    public void addValue(@Nullable Object value) {
        if (value == null) {
            addNull();
            return;
        }
        switch (type) {
            case BOOLEAN -> addBoolean((Boolean) value);
            case BIGINT, TIMESTAMP -> addLong((Long) value);
            case DOUBLE -> addDouble((Double) value);
            case STRING -> addString((String) value);
        }
    }

    public void add(Column source, int row) {
        if (source.isNull(row)) {
            addNull();
            return;
        }
        switch (type) {
            case BOOLEAN -> addBoolean(((BooleanColumn) source).get(row));
            case BIGINT, TIMESTAMP -> addLong(((LongColumn) source).get(row));
            case DOUBLE -> addDouble(((DoubleColumn) source).get(row));
            case STRING -> addString(((StringColumn) source).get(row));
        }
    }

    /** Adds the source's rows {@code [from, to)}. */
    public void addAll(Column source, int from, int to) {
        int count = to - from;
        reserve(count);
        switch (type) {
            case BOOLEAN -> System.arraycopy(((BooleanColumn) source).values(), from, booleans, size, count);
            case BIGINT, TIMESTAMP -> System.arraycopy(((LongColumn) source).values(), from, longs, size, count);
            case DOUBLE -> System.arraycopy(((DoubleColumn) source).values(), from, doubles, size, count);
            case STRING -> {
                var texts = (StringColumn) source;
                if (texts.codes() == null) {
                    System.arraycopy(texts.entries(), from, strings, size, count);
                } else {
                    for (int i = 0; i < count; i++) {
                        strings[size + i] = texts.get(from + i);
                    }
                }
            }
        }
        boolean[] sourceNulls = type == Type.STRING ? null : source.nulls();
        if (sourceNulls != null && count > 0) {
            System.arraycopy(sourceNulls, from, mask(), size, count);
        }
        size += count;
    }

    /** The given rows of those added so far. */
    public Column take(int[] rows) {
        return whole().take(rows);
    }

    public Column build() {
        // Full arrays can be given away, since the next row goes into larger ones.
        return size == capacity ? whole() : whole().slice(0, size);
    }

    /** An estimate of the heap that it holds, in bytes. */
    public long footprint() {
        return (long) capacity * (type == Type.STRING ? STRING_BYTES : Long.BYTES);
    }

    private Column whole() {
        return switch (type) {
            case BOOLEAN -> new BooleanColumn(booleans, nulls);
            case BIGINT, TIMESTAMP -> new LongColumn(type, longs, nulls);
            case DOUBLE -> new DoubleColumn(doubles, nulls);
            case STRING -> StringColumn.plain(strings);
        };
    }

    private boolean[] mask() {
        if (nulls == null) {
            nulls = new boolean[capacity];
        }
        return nulls;
    }

    private void reserve(int more) {
        if (size + more > capacity) {
            resize(Math.max(size + more, Math.max(FIRST_CAPACITY, capacity * 2)));
        }
    }

    private void resize(int newCapacity) {
        capacity = newCapacity;
        nulls = NullMasks.slice(nulls, 0, capacity);
        switch (type) {
            case BOOLEAN -> booleans = Arrays.copyOf(booleans, capacity);
            case BIGINT, TIMESTAMP -> longs = Arrays.copyOf(longs, capacity);
            case DOUBLE -> doubles = Arrays.copyOf(doubles, capacity);
            case STRING -> strings = Arrays.copyOf(strings, capacity);
        }
    }
}

package weir.api.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column that grows. Each {@code add} must suit the type. What it gives out never changes, so it can go on growing. */
public final class ColumnBuilder {
    private static final int FIRST_CAPACITY = 8;
    /** A string's header, its array's header and a reference, with the text of a typical key. */
    private static final int STRING_BYTES = 64;

    private enum Storage {
        BOOLEANS,
        LONGS,
        DOUBLES,
        STRINGS,
        BYTES,
        WIDE_DECIMALS,
        ELEMENTS,
        FIELDS
    }

    private final Type type;
    private final Storage storage;
    /** The fields of a ROW, or the one column of the elements of an ARRAY or a MAP. */
    private final List<ColumnBuilder> children;

    private long[] longs = {};
    private double[] doubles = {};
    private boolean[] booleans = {};
    private @Nullable String[] strings = {};
    private @Nullable Bytes[] bytes = {};
    private int[] offsets = {};
    private long @Nullable [] highs;
    private boolean @Nullable [] nulls;
    private long bytesHeld;
    private int capacity;
    private int size;

    public ColumnBuilder(Type type) {
        this(type, 0);
    }

    public ColumnBuilder(Type type, int capacity) {
        this.type = type;
        storage = switch (type.kind()) {
            case BOOLEAN -> Storage.BOOLEANS;
            case BIGINT, TIMESTAMP, INTERVAL -> Storage.LONGS;
            case DOUBLE -> Storage.DOUBLES;
            case STRING -> Storage.STRINGS;
            case BYTES -> Storage.BYTES;
            case DECIMAL -> type.isHeldInLongs() ? Storage.LONGS : Storage.WIDE_DECIMALS;
            case ARRAY, MAP -> Storage.ELEMENTS;
            case ROW -> Storage.FIELDS;
        };
        if (type instanceof Type.RowOf row) {
            children = row.schema().types().stream().map(ColumnBuilder::new).toList();
        } else {
            children = type.isNested() ? List.of(new ColumnBuilder(ArrayColumn.elementType(type))) : List.of();
        }
        resize(capacity);
    }

    public int size() {
        return size;
    }

    /** Adds a BIGINT, a TIMESTAMP, an INTERVAL, or the unscaled value of a DECIMAL of any precision. */
    public void addLong(long value) {
        reserve(1);
        if (highs != null) {
            highs[size] = value >> 63;
        }
        longs[size++] = value;
    }

    /** Adds the unscaled value of a DECIMAL, as the halves of {@link WideDecimalColumn}. It must fit the type. */
    public void addDecimal(long high, long low) {
        addLong(low);
        if (high != low >> 63) {
            if (highs == null) {
                highs = Arrays.stream(longs).map(value -> value >> 63).toArray();
            }
            highs[size - 1] = high;
        }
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
        if (storage == Storage.ELEMENTS) {
            offsets[size + 1] = offsets[size];
        } else if (storage == Storage.FIELDS) {
            children.forEach(ColumnBuilder::addNull);
        }
        if (hasMask()) {
            mask()[size] = true;
        }
        size++;
    }

    /**
     * Adds a boxed value, of the class that {@link Type.Kind} names. A BigDecimal may have any scale.
     *
     * @throws ArithmeticException if a DECIMAL would lose a digit. Within a nested value, that spoils the builder
     */
    public void addValue(@Nullable Object value) {
        if (value == null) {
            addNull();
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> addBoolean((Boolean) value);
            case BIGINT, TIMESTAMP, INTERVAL -> addLong((Long) value);
            case DOUBLE -> addDouble((Double) value);
            case STRING -> addString((String) value);
            case BYTES -> {
                reserve(1);
                bytesHeld += ((Bytes) value).array().length;
                bytes[size++] = (Bytes) value;
            }
            case DECIMAL -> {
                BigInteger unscaled =
                        ((Type.Decimal) type).exactly((BigDecimal) value).unscaledValue();
                addDecimal(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue());
            }
            case ARRAY -> {
                ((List<?>) value).forEach(children.get(0)::addValue);
                endElements();
            }
            case MAP -> {
                ((Map<?, ?>) value).forEach((key, mapped) -> children.get(0).addValue(Arrays.asList(key, mapped)));
                endElements();
            }
            case ROW -> {
                reserve(1);
                for (int field = 0; field < children.size(); field++) {
                    children.get(field).addValue(((List<?>) value).get(field));
                }
                size++;
            }
        }
    }

    public void add(Column source, int row) {
        if (source.isNull(row)) {
            addNull();
            return;
        }
        switch (storage) {
            case BOOLEANS -> addBoolean(((BooleanColumn) source).get(row));
            case LONGS -> addLong(((LongColumn) source).get(row));
            case DOUBLES -> addDouble(((DoubleColumn) source).get(row));
            case STRINGS -> addString(((StringColumn) source).get(row));
            case BYTES -> addValue(source.value(row));
            case WIDE_DECIMALS ->
                addDecimal(((WideDecimalColumn) source).high(row), ((WideDecimalColumn) source).low(row));
            case ELEMENTS, FIELDS -> addAll(source, row, row + 1);
        }
    }

    /** Adds the source's rows {@code [from, to)}. */
    public void addAll(Column source, int from, int to) {
        int count = to - from;
        reserve(count);
        switch (storage) {
            case BOOLEANS -> System.arraycopy(((BooleanColumn) source).values(), from, booleans, size, count);
            case LONGS -> System.arraycopy(((LongColumn) source).values(), from, longs, size, count);
            case DOUBLES -> System.arraycopy(((DoubleColumn) source).values(), from, doubles, size, count);
            case STRINGS -> {
                var texts = (StringColumn) source;
                if (texts.codes() == null) {
                    System.arraycopy(texts.entries(), from, strings, size, count);
                } else {
                    for (int i = 0; i < count; i++) {
                        strings[size + i] = texts.get(from + i);
                    }
                }
            }
            case BYTES, WIDE_DECIMALS -> {
                for (int row = from; row < to; row++) {
                    add(source, row);
                }
                return;
            }
            case ELEMENTS -> {
                var arrays = (ArrayColumn) source;
                children.get(0).addAll(arrays.elements(), arrays.offsets()[from], arrays.offsets()[to]);
                for (int i = 0; i < count; i++) {
                    offsets[size + i + 1] = offsets[size + i] + arrays.length(from + i);
                }
            }
            case FIELDS -> {
                for (int field = 0; field < children.size(); field++) {
                    children.get(field).addAll(((RowColumn) source).fields().get(field), from, to);
                }
            }
        }
        boolean[] sourceNulls = hasMask() ? source.nulls() : null;
        if (sourceNulls != null && count > 0) {
            System.arraycopy(sourceNulls, from, mask(), size, count);
        }
        size += count;
    }

    /** The given rows of those added so far. */
    public Column take(int[] rows) {
        return switch (storage) {
            case ELEMENTS -> ArrayColumn.take(type, offsets, children.get(0)::take, nulls, rows);
            case FIELDS ->
                new RowColumn(
                        (Type.RowOf) type,
                        children.stream().map(field -> field.take(rows)).toList(),
                        NullMasks.take(nulls, rows));
            default -> whole().take(rows);
        };
    }

    public Column build() {
        if (type.isNested()) {
            return take(IntStream.range(0, size).toArray());
        }
        // Full arrays can be given away, since the next row goes into larger ones.
        return size == capacity ? whole() : whole().slice(0, size);
    }

    /** An estimate of the heap that it holds, in bytes. */
    public long footprint() {
        long footprint = bytesHeld + (long) capacity * (hasMask() ? Long.BYTES : STRING_BYTES);
        for (ColumnBuilder child : children) {
            footprint += child.footprint();
        }
        return highs == null ? footprint : 2 * footprint;
    }

    private Column whole() {
        return switch (storage) {
            case BOOLEANS -> new BooleanColumn(booleans, nulls);
            case LONGS -> new LongColumn(type, longs, nulls);
            case DOUBLES -> new DoubleColumn(doubles, nulls);
            case STRINGS -> StringColumn.plain(strings);
            case BYTES -> new BytesColumn(bytes);
            case WIDE_DECIMALS -> new WideDecimalColumn((Type.Decimal) type, longs, highs, nulls);
            case ELEMENTS, FIELDS -> build();
        };
    }

    private void endElements() {
        reserve(1);
        offsets[++size] = children.get(0).size;
    }

    private boolean hasMask() {
        return storage != Storage.STRINGS && storage != Storage.BYTES;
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
        highs = highs == null ? null : Arrays.copyOf(highs, capacity);
        switch (storage) {
            case BOOLEANS -> booleans = Arrays.copyOf(booleans, capacity);
            case LONGS, WIDE_DECIMALS -> longs = Arrays.copyOf(longs, capacity);
            case DOUBLES -> doubles = Arrays.copyOf(doubles, capacity);
            case STRINGS -> strings = Arrays.copyOf(strings, capacity);
            case BYTES -> bytes = Arrays.copyOf(bytes, capacity);
            case ELEMENTS -> offsets = Arrays.copyOf(offsets, capacity + 1);
            case FIELDS -> {}
        }
    }
}

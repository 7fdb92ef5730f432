package weir.api.state;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.ArrayColumn;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Bytes;
import weir.api.data.BytesColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.RowColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;

/** Writes values for a {@link StateReader} to read in the same order. */
public final class StateWriter {
    /** In the place of the name of a type, before a boxed value that is nested. */
    static final String LIST = "list";

    static final String MAP = "map";

    private ByteBuffer buffer = ByteBuffer.allocate(256);

    public byte[] toBytes() {
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    public void writeBoolean(boolean value) {
        room(1).put((byte) (value ? 1 : 0));
    }

    public void writeInt(int value) {
        room(Integer.BYTES).putInt(value);
    }

    public void writeLong(long value) {
        room(Long.BYTES).putLong(value);
    }

    public void writeDouble(double value) {
        room(Double.BYTES).putDouble(value);
    }

    public void writeString(String value) {
        writeBytes(value.getBytes(StandardCharsets.UTF_8));
    }

    public void writeBytes(byte[] values) {
        writeInt(values.length);
        room(values.length).put(values);
    }

    public void writeBooleans(boolean[] values) {
        writeInt(values.length);
        for (boolean value : values) {
            writeBoolean(value);
        }
    }

    public void writeInts(int[] values) {
        array(values.length, Integer.BYTES).asIntBuffer().put(values);
    }

    public void writeLongs(long[] values) {
        array(values.length, Long.BYTES).asLongBuffer().put(values);
    }

    public void writeDoubles(double[] values) {
        array(values.length, Double.BYTES).asDoubleBuffer().put(values);
    }

    /** @param write writes one element here */
    public <T extends @Nullable Object> void writeList(Collection<T> elements, Consumer<T> write) {
        writeInt(elements.size());
        elements.forEach(write);
    }

    public void writeColumn(Column column) {
        writeString(column.type().name());
        writeValues(column);
    }

    private void writeValues(Column column) {
        if (column instanceof StringColumn strings) {
            writeStrings(strings);
            return;
        }
        if (column instanceof LongColumn longs) {
            writeLongs(longs.values());
        } else if (column instanceof DoubleColumn doubles) {
            writeDoubles(doubles.values());
        } else if (column instanceof BooleanColumn booleans) {
            writeBooleans(booleans.values());
        } else if (column instanceof WideDecimalColumn decimals) {
            writeLongs(decimals.lows());
            long[] highs = decimals.highs();
            writeBoolean(highs != null);
            if (highs != null) {
                writeLongs(highs);
            }
        } else if (column instanceof ArrayColumn arrays) {
            writeInts(arrays.offsets());
            writeValues(arrays.elements());
        } else if (column instanceof RowColumn rows) {
            rows.fields().forEach(this::writeValues);
        } else {
            writeInt(column.size());
            for (Bytes value : ((BytesColumn) column).values()) {
                writeBoolean(value != null);
                if (value != null) {
                    writeBytes(value.array());
                }
            }
            return;
        }
        writeMask(column.nulls());
    }

    /** One value with no word of its type, for {@link StateReader#readValue}. */
    public void writeValue(Column column, int row) {
        writeBoolean(column.isNull(row));
        if (column.isNull(row)) {
            return;
        }
        if (column instanceof LongColumn longs) {
            writeLong(longs.get(row));
        } else if (column instanceof DoubleColumn doubles) {
            writeDouble(doubles.get(row));
        } else if (column instanceof BooleanColumn booleans) {
            writeBoolean(booleans.get(row));
        } else if (column instanceof StringColumn texts) {
            writeString(requireNonNull(texts.get(row)));
        } else {
            writeValues(column.slice(row, row + 1));
        }
    }

    /** A boxed value of any type, for code that does not know which. */
    public void writeBoxed(@Nullable Object value) {
        if (value instanceof List<?> list) {
            writeString(LIST);
            writeList(list, this::writeBoxed);
        } else if (value instanceof Map<?, ?> map) {
            writeString(MAP);
            writeList(map.entrySet(), entry -> {
                writeBoxed(entry.getKey());
                writeBoxed(entry.getValue());
            });
        } else {
            writeColumn(Column.repeat(typeThatHolds(value), value, 1));
        }
    }

    private static Type typeThatHolds(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return Type.decimal(Type.Decimal.MAX_PRECISION, Math.max(0, number.scale()));
        }
        return value instanceof String
                ? Type.STRING
                : value instanceof Double
                        ? Type.DOUBLE
                        : value instanceof Boolean ? Type.BOOLEAN : value instanceof Bytes ? Type.BYTES : Type.BIGINT;
    }

    public void writeColumns(List<Column> columns) {
        writeList(columns, this::writeColumn);
    }

    public void writeBatch(Batch batch) {
        writeColumns(batch.columns());
        writeLongs(batch.times());
        writeMask(batch.retractions());
    }

    /** Each distinct string once, then the rows' codes unless they are all the same. */
    private void writeStrings(StringColumn column) {
        var entries = new LinkedHashMap<@Nullable String, Integer>();
        var codes = new int[column.size()];
        Arrays.setAll(codes, row -> entries.computeIfAbsent(column.get(row), fresh -> entries.size()));
        writeInt(entries.size());
        for (String entry : entries.keySet()) {
            writeBoolean(entry != null);
            if (entry != null) {
                writeString(entry);
            }
        }
        if (entries.size() == 1) {
            writeInt(codes.length);
        } else {
            writeInts(codes);
        }
    }

    private void writeMask(boolean @Nullable [] mask) {
        writeBoolean(mask != null);
        if (mask != null) {
            writeBooleans(mask);
        }
    }

    /** Writes an array's length, skips its place, and gives that place to be filled. */
    private ByteBuffer array(int length, int width) {
        writeInt(length);
        int bytes = Math.multiplyExact(length, width);
        ByteBuffer place = room(bytes).slice();
        buffer.position(buffer.position() + bytes);
        return place;
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            int needed = Math.addExact(buffer.position(), bytes);
            buffer =
                    ByteBuffer.allocate(Math.max(needed, buffer.capacity() * 2)).put(buffer.flip());
        }
        return buffer;
    }
}

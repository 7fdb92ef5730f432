package weir.api.state;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.ArrayColumn;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Bytes;
import weir.api.data.BytesColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.RowColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;

/** Reads what a {@link StateWriter} wrote. */
public final class StateReader {
    private final ByteBuffer buffer;
    private final int version;

    public StateReader(byte[] bytes, int version) {
        this.buffer = ByteBuffer.wrap(bytes);
        this.version = version;
    }

    /** The version that the state's owner had when it wrote these bytes. */
    public int version() {
        return version;
    }

    public boolean isAtEnd() {
        return !buffer.hasRemaining();
    }

    public boolean readBoolean() {
        return buffer.get() != 0;
    }

    public int readInt() {
        return buffer.getInt();
    }

    public long readLong() {
        return buffer.getLong();
    }

    public double readDouble() {
        return buffer.getDouble();
    }

    public String readString() {
        return new String(readBytes(), StandardCharsets.UTF_8);
    }

    public byte[] readBytes() {
        ByteBuffer place = array(1);
        var values = new byte[place.remaining()];
        place.get(values);
        return values;
    }

    public boolean[] readBooleans() {
        ByteBuffer place = array(1);
        var values = new boolean[place.remaining()];
        for (int i = 0; i < values.length; i++) {
            values[i] = place.get() != 0;
        }
        return values;
    }

    public int[] readInts() {
        ByteBuffer place = array(Integer.BYTES);
        var values = new int[place.remaining() / Integer.BYTES];
        place.asIntBuffer().get(values);
        return values;
    }

    public long[] readLongs() {
        ByteBuffer place = array(Long.BYTES);
        var values = new long[place.remaining() / Long.BYTES];
        place.asLongBuffer().get(values);
        return values;
    }

    public double[] readDoubles() {
        ByteBuffer place = array(Double.BYTES);
        var values = new double[place.remaining() / Double.BYTES];
        place.asDoubleBuffer().get(values);
        return values;
    }

    public Column readColumn() {
        return readValues(Type.valueOf(readString()));
    }

    /** Adds what {@link StateWriter#writeValue} wrote to a column of its type. */
    public void readValue(Type type, ColumnBuilder into) {
        if (readBoolean()) {
            into.addNull();
        } else if (type.isHeldInLongs()) {
            into.addLong(readLong());
        } else if (type == Type.DOUBLE) {
            into.addDouble(readDouble());
        } else if (type == Type.BOOLEAN) {
            into.addBoolean(readBoolean());
        } else if (type == Type.STRING) {
            into.addString(readString());
        } else {
            into.add(readValues(type), 0);
        }
    }

    public @Nullable Object readBoxed() {
        String type = readString();
        if (type.equals(StateWriter.LIST)) {
            return this.<@Nullable Object>readList(this::readBoxed);
        }
        if (!type.equals(StateWriter.MAP)) {
            return readValues(Type.valueOf(type)).value(0);
        }
        var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
        for (int left = readInt(); left > 0; left--) {
            map.put(readBoxed(), readBoxed());
        }
        return map;
    }

    private Column readValues(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> new BooleanColumn(readBooleans(), readMask());
            case BIGINT, TIMESTAMP, INTERVAL -> new LongColumn(type, readLongs(), readMask());
            case DOUBLE -> new DoubleColumn(readDoubles(), readMask());
            case STRING -> readStrings();
            case DECIMAL ->
                type.isHeldInLongs()
                        ? new LongColumn(type, readLongs(), readMask())
                        : new WideDecimalColumn(
                                (Type.Decimal) type, readLongs(), readBoolean() ? readLongs() : null, readMask());
            case ARRAY, MAP -> new ArrayColumn(type, readInts(), readValues(ArrayColumn.elementType(type)), readMask());
            case ROW -> {
                var row = (Type.RowOf) type;
                yield new RowColumn(
                        row, row.schema().types().stream().map(this::readValues).toList(), readMask());
            }
            case BYTES -> {
                var values = new @Nullable Bytes[readInt()];
                for (int row = 0; row < values.length; row++) {
                    values[row] = readBoolean() ? new Bytes(readBytes()) : null;
                }
                yield new BytesColumn(values);
            }
        };
    }

    /** @param read reads one element from here */
    public <T extends @Nullable Object> List<T> readList(Supplier<T> read) {
        var elements = new ArrayList<T>();
        for (int left = readInt(); left > 0; left--) {
            elements.add(read.get());
        }
        return elements;
    }

    public List<Column> readColumns() {
        return readList(this::readColumn);
    }

    public Batch readBatch() {
        return new Batch(readColumns(), readLongs(), readMask());
    }

    private StringColumn readStrings() {
        var entries = new @Nullable String[readInt()];
        for (int code = 0; code < entries.length; code++) {
            entries[code] = readBoolean() ? readString() : null;
        }
        return StringColumn.coded(entries, entries.length == 1 ? new int[readInt()] : readInts());
    }

    private boolean @Nullable [] readMask() {
        return readBoolean() ? readBooleans() : null;
    }

    /** Reads an array's length, skips its place, and gives that place to be read. */
    private ByteBuffer array(int width) {
        int bytes = Math.multiplyExact(readInt(), width);
        ByteBuffer place = buffer.slice(buffer.position(), bytes);
        buffer.position(buffer.position() + bytes);
        return place;
    }
}

package weir.engine.runtime.sort;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * Blocks of one sorter as bytes, which only this object can read back. Numbers and codes are copied as they lie in memory, and
 * any other column is written as state is. The bytes that it gives hold until its next call.
 */
final class SpillBlockCodec {
    private static final int VERSION = 1;
    private static final List<ColumnEncoding> FORMS = List.of(ColumnEncoding.values());

    private enum ColumnEncoding {
        BIGINTS,
        TIMESTAMPS,
        /** A TIMESTAMP column that is the block's own times. */
        TIMES,
        DOUBLES,
        CODES,
        STATE
    }

    private final SpillDictionaries dictionaries;
    private ByteBuffer buffer = ByteBuffer.allocate(0);

    /** @param budget the bytes of dictionaries that it may keep in memory */
    SpillBlockCodec(long budget) {
        dictionaries = new SpillDictionaries(budget);
    }

    /** The block must have no retractions. */
    ByteBuffer pack(Batch block) {
        buffer.clear();
        reserve(2 * Integer.BYTES).putInt(block.size()).putInt(block.columns().size());
        putLongs(block.times());
        for (Column column : block.columns()) {
            pack(column, block.times());
        }
        return buffer.flip();
    }

    /** Where to put a packed block. */
    ByteBuffer room(int length) {
        buffer.clear();
        return reserve(length).limit(length);
    }

    Batch unpack(ByteBuffer bytes) {
        int rows = bytes.getInt();
        int width = bytes.getInt();
        long[] times = longs(bytes, rows);
        var columns = new ArrayList<Column>(width);
        while (columns.size() < width) {
            columns.add(
                    switch (FORMS.get(bytes.get())) {
                        case BIGINTS -> new LongColumn(Type.BIGINT, longs(bytes, rows), null);
                        case TIMESTAMPS -> new LongColumn(Type.TIMESTAMP, longs(bytes, rows), null);
                        case TIMES -> new LongColumn(Type.TIMESTAMP, times, null);
                        case DOUBLES -> doubles(bytes, rows);
                        case CODES -> coded(bytes, rows);
                        case STATE -> state(bytes);
                    });
        }
        return new Batch(columns, times);
    }

    private void pack(Column column, long[] times) {
        int dictionary = column instanceof StringColumn texts ? dictionaries.keep(texts) : SpillDictionaries.NOT_KEPT;
        if (dictionary != SpillDictionaries.NOT_KEPT) {
            begin(ColumnEncoding.CODES, Integer.BYTES).putInt(dictionary);
            place(reserve(times.length * Integer.BYTES), times.length * Integer.BYTES)
                    .asIntBuffer()
                    .put(requireNonNull(((StringColumn) column).codes()));
        } else if (column instanceof LongColumn longs && longs.nulls() == null) {
            boolean isTime = longs.type() == Type.TIMESTAMP;
            if (isTime && Arrays.equals(longs.values(), times)) {
                begin(ColumnEncoding.TIMES, 0);
            } else {
                begin(isTime ? ColumnEncoding.TIMESTAMPS : ColumnEncoding.BIGINTS, 0);
                putLongs(longs.values());
            }
        } else if (column instanceof DoubleColumn doubles && doubles.nulls() == null) {
            int length = times.length * Double.BYTES;
            place(begin(ColumnEncoding.DOUBLES, length), length)
                    .asDoubleBuffer()
                    .put(doubles.values());
        } else {
            var out = new StateWriter();
            out.writeColumn(column);
            byte[] state = out.toBytes();
            begin(ColumnEncoding.STATE, Integer.BYTES + state.length)
                    .putInt(state.length)
                    .put(state);
        }
    }

    private ByteBuffer begin(ColumnEncoding encoding, int length) {
        return reserve(1 + length).put((byte) FORMS.indexOf(encoding));
    }

    private void putLongs(long[] values) {
        int length = values.length * Long.BYTES;
        place(reserve(length), length).asLongBuffer().put(values);
    }

    private ByteBuffer reserve(int length) {
        if (buffer.remaining() < length) {
            int needed = Math.addExact(buffer.position(), length);
            buffer =
                    ByteBuffer.allocate(Math.max(needed, buffer.capacity() * 2)).put(buffer.flip());
        }
        return buffer;
    }

    private static long[] longs(ByteBuffer bytes, int rows) {
        var values = new long[rows];
        place(bytes, rows * Long.BYTES).asLongBuffer().get(values);
        return values;
    }

    private static Column doubles(ByteBuffer bytes, int rows) {
        var values = new double[rows];
        place(bytes, rows * Double.BYTES).asDoubleBuffer().get(values);
        return new DoubleColumn(values, null);
    }

    private Column coded(ByteBuffer bytes, int rows) {
        @Nullable String[] entries = dictionaries.get(bytes.getInt());
        var codes = new int[rows];
        place(bytes, rows * Integer.BYTES).asIntBuffer().get(codes);
        return StringColumn.coded(entries, codes);
    }

    private static Column state(ByteBuffer bytes) {
        var state = new byte[bytes.getInt()];
        bytes.get(state);
        return new StateReader(state, VERSION).readColumn();
    }

    /** Skips so many bytes, and gives their place in the machine's own byte order. */
    private static ByteBuffer place(ByteBuffer bytes, int length) {
        ByteBuffer place = bytes.slice(bytes.position(), length).order(ByteOrder.nativeOrder());
        bytes.position(bytes.position() + length);
        return place;
    }
}

package weir.engine.runtime.state;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.support.keys.SortableEncoding;

/** Turns keys into bytes that sort, unsigned, as the keys do. The bytes are stored, so this may not change. */
final class KeyEncoding {
    private static final byte VALUE = 0;
    private static final byte NULL = 1;
    private static final byte END_OF_TEXT = 0;

    /** Any lesser character takes one byte. The others take this one and their own two, since texts sort by UTF-16. */
    private static final int WIDE = 0x80;

    private KeyEncoding() {}

    /** What all the keys of a namespace start with. */
    static byte[] prefix(String state, long namespace) {
        return encode(
                        new byte[0],
                        List.of(Column.repeat(Type.STRING, state, 1), Column.repeat(Type.BIGINT, namespace, 1)))
                .get(0);
    }

    /** Bytes after all keys with a prefix, and before those of the next namespace. */
    static byte[] end(byte[] prefix) {
        byte[] end = Arrays.copyOf(prefix, prefix.length + 1);
        end[prefix.length] = NULL + 1;
        return end;
    }

    /** @param values at least one column */
    static List<byte[]> encode(byte[] prefix, List<Column> values) {
        List<Column> keys = values.stream().map(SortableEncoding::encode).toList();
        int rows = keys.get(0).size();
        var encoded = new ArrayList<byte[]>(rows);
        ByteBuffer out = ByteBuffer.allocate(0);
        for (int row = 0; row < rows; row++) {
            int longest = prefix.length;
            for (Column key : keys) {
                String text = key instanceof StringColumn texts ? texts.get(row) : null;
                longest += 1 + Long.BYTES + (text == null ? 0 : 3 * text.length());
            }
            out = longest > out.capacity() ? ByteBuffer.allocate(2 * longest) : out.clear();
            out.put(prefix);
            for (Column key : keys) {
                write(key, row, out);
            }
            encoded.add(Arrays.copyOf(out.array(), out.position()));
        }
        return encoded;
    }

    static List<Column> decode(int prefixLength, List<byte[]> keys, List<Type> keyTypes) {
        List<Type> types = keyTypes.stream().map(SortableEncoding::encodedType).toList();
        List<ColumnBuilder> columns =
                types.stream().map(type -> new ColumnBuilder(type, keys.size())).toList();
        for (byte[] key : keys) {
            ByteBuffer in = ByteBuffer.wrap(key).position(prefixLength);
            for (int index = 0; index < types.size(); index++) {
                read(in, types.get(index), columns.get(index));
            }
        }
        return IntStream.range(0, types.size())
                .mapToObj(index -> SortableEncoding.decode(
                        keyTypes.get(index), columns.get(index).build()))
                .toList();
    }

    private static void write(Column key, int row, ByteBuffer out) {
        if (key.isNull(row)) {
            out.put(NULL);
            return;
        }
        out.put(VALUE);
        switch (key.type().kind()) {
            case BOOLEAN -> out.put((byte) (((BooleanColumn) key).get(row) ? 1 : 0));

            case DOUBLE -> {
                // Adding zero turns -0 into 0.
                long bits = Double.doubleToLongBits(((DoubleColumn) key).get(row) + 0.0);
                out.putLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
            }
            case STRING -> writeText(requireNonNull(((StringColumn) key).get(row)), out);
            default -> out.putLong(((LongColumn) key).get(row) ^ Long.MIN_VALUE);
        }
    }

    private static void read(ByteBuffer in, Type type, ColumnBuilder column) {
        if (in.get() == NULL) {
            column.addNull();
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> column.addBoolean(in.get() != 0);

            case DOUBLE -> {
                long bits = in.getLong();
                column.addDouble(Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits));
            }
            case STRING -> column.addString(readText(in));
            default -> column.addLong(in.getLong() ^ Long.MIN_VALUE);
        }
    }

    private static void writeText(String text, ByteBuffer out) {
        for (int index = 0; index < text.length(); index++) {
            char next = text.charAt(index);
            if (next + 1 < WIDE) {
                out.put((byte) (next + 1));
            } else {
                out.put((byte) WIDE).putChar(next);
            }
        }
        out.put(END_OF_TEXT);
    }

    private static String readText(ByteBuffer in) {
        var text = new StringBuilder();
        for (byte next = in.get(); next != END_OF_TEXT; next = in.get()) {
            text.append(next == (byte) WIDE ? in.getChar() : (char) (next - 1));
        }
        return text.toString();
    }
}

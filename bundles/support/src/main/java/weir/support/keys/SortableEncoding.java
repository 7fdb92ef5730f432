package weir.support.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.ArrayColumn;
import weir.api.data.BooleanColumn;
import weir.api.data.Bytes;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.RowColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;

/**
 * Lets code that knows only words of 64 bits and texts take every type. A value that is neither becomes a text of
 * characters below 256, and these are equal and ordered as the values are. They are stored, so this may not change.
 */
public final class SortableEncoding {
    /** What ends a text or an array, and so sorts before whatever could have followed. */
    private static final char END = 0;

    private static final char VALUE = 1;
    private static final char NULL = 2;
    /** Any lesser character takes one. The others take this one and their own two halves. */
    private static final char WIDE = 0xFF;

    private SortableEncoding() {}

    /** Whether values of a type are encoded: BYTES, a DECIMAL of more than 18 digits, and the nested ones. */
    public static boolean appliesTo(Type type) {
        return !type.isBasic() && !type.isHeldInLongs();
    }

    /** The type of what {@link #encode(Column)} gives. */
    public static Type encodedType(Type type) {
        return appliesTo(type) ? Type.STRING : type;
    }

    /** A STRING column with the same NULLs, or the column itself if its type needs no encoding. */
    public static Column encode(Column column) {
        if (!appliesTo(column.type())) {
            return column;
        }
        var texts = new @Nullable String[column.size()];
        var text = new StringBuilder();
        for (int row = 0; row < texts.length; row++) {
            if (!column.isNull(row)) {
                text.setLength(0);
                write(column, row, text);
                texts[row] = text.toString();
            }
        }
        return StringColumn.plain(texts);
    }

    /** The text of one value, of any type. */
    public static String encode(Column column, int row) {
        var text = new StringBuilder();
        write(column, row, text);
        return text.toString();
    }

    /** The reverse of {@link #encode(Column)}. A nested -0 comes back as 0. */
    public static Column decode(Type type, Column encoded) {
        if (!appliesTo(type)) {
            return encoded;
        }
        var values = new ColumnBuilder(type, encoded.size());
        for (int row = 0; row < encoded.size(); row++) {
            String text = ((StringColumn) encoded).get(row);
            if (text == null) {
                values.addNull();
            } else if (type.kind() == Type.Kind.DECIMAL) {
                var halves = new EncodedValueReader(text, 1);
                values.addDecimal(halves.signed(), halves.word());
            } else {
                values.addValue(decode(type, text));
            }
        }
        return values.build();
    }

    /** The boxed value of one text. */
    public static @Nullable Object decode(Type type, String text) {
        return new EncodedValueReader(text, 0).value(type);
    }

    private static void write(Column column, int row, StringBuilder out) {
        if (column.isNull(row)) {
            out.append(NULL);
            return;
        }
        out.append(VALUE);
        if (column instanceof LongColumn longs) {
            writeWord(longs.get(row) ^ Long.MIN_VALUE, out);
        } else if (column instanceof WideDecimalColumn decimals) {
            writeWord(decimals.high(row) ^ Long.MIN_VALUE, out);
            writeWord(decimals.low(row), out);
        } else if (column instanceof DoubleColumn doubles) {
            writeWord(SortKeyPrefixes.of(doubles.get(row)), out);
        } else if (column instanceof BooleanColumn booleans) {
            out.append(booleans.get(row) ? VALUE : END);
        } else if (column instanceof RowColumn rows) {
            rows.fields().forEach(field -> write(field, row, out));
        } else if (column instanceof ArrayColumn arrays) {
            for (int at = arrays.offsets()[row]; at < arrays.offsets()[row + 1]; at++) {
                write(arrays.elements(), at, out);
            }
            out.append(END);
        } else {
            Object value = requireNonNull(column.value(row));
            writeText(value instanceof Bytes bytes ? new String(bytes.array(), ISO_8859_1) : (String) value, out);
        }
    }

    private static void writeWord(long word, StringBuilder out) {
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            out.append((char) (word >>> shift & 0xFF));
        }
    }

    private static void writeText(String text, StringBuilder out) {
        for (int index = 0; index < text.length(); index++) {
            char next = text.charAt(index);
            if (next + 1 < WIDE) {
                out.append((char) (next + 1));
            } else {
                out.append(WIDE).append((char) (next >> Byte.SIZE)).append((char) (next & 0xFF));
            }
        }
        out.append(END);
    }

    private static final class EncodedValueReader {
        private final String encoded;
        private int position;

        EncodedValueReader(String encoded, int position) {
            this.encoded = encoded;
            this.position = position;
        }

        @Nullable
        Object value(Type type) {
            if (next() == NULL) {
                return null;
            }
            return switch (type.kind()) {
                case BOOLEAN -> next() == VALUE;
                case BIGINT, TIMESTAMP, INTERVAL -> signed();
                case DOUBLE -> {
                    long bits = word();
                    yield Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits);
                }
                case STRING -> text();
                case BYTES -> new Bytes(text().getBytes(ISO_8859_1));
                case DECIMAL -> {
                    long first = signed();
                    int scale = ((Type.Decimal) type).scale();
                    yield type.isHeldInLongs()
                            ? WideDecimalColumn.toBigDecimal(first >> 63, first, scale)
                            : WideDecimalColumn.toBigDecimal(first, word(), scale);
                }
                case ARRAY -> elements(type);
                case MAP -> {
                    var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
                    for (Object entry : elements(type)) {
                        List<?> pair = (List<?>) requireNonNull(entry);
                        map.put(pair.get(0), pair.get(1));
                    }
                    yield map;
                }
                case ROW -> {
                    var fields = new ArrayList<@Nullable Object>();
                    for (Field field : ((Type.RowOf) type).schema().fields()) {
                        fields.add(value(field.type()));
                    }
                    yield fields;
                }
            };
        }

        long signed() {
            return word() ^ Long.MIN_VALUE;
        }

        long word() {
            long word = 0;
            for (int index = 0; index < Long.BYTES; index++) {
                word = word << Byte.SIZE | next();
            }
            return word;
        }

        private List<@Nullable Object> elements(Type type) {
            var elements = new ArrayList<@Nullable Object>();
            while (encoded.charAt(position) != END) {
                elements.add(value(ArrayColumn.elementType(type)));
            }
            position++;
            return elements;
        }

        private String text() {
            var text = new StringBuilder();
            for (char next = next(); next != END; next = next()) {
                text.append((char) (next == WIDE ? next() << Byte.SIZE | next() : next - 1));
            }
            return text.toString();
        }

        private char next() {
            return encoded.charAt(position++);
        }
    }
}

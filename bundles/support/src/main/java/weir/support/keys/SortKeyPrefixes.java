package weir.support.keys;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;

/** For each value, 64 bits that order values as far as they go, without a sign. Values with the same bits may still differ. */
public final class SortKeyPrefixes {
    private static final long NULL = -1;
    private static final int TOP_BYTE = 0xFF;
    private static final int SAMPLES = 256;
    private static final int AT_ONCE = 256;

    private SortKeyPrefixes() {}

    /** Whether those of a type can be compared only within one column. */
    public static boolean dependOnOtherRows(Type type) {
        return SortableEncoding.encodedType(type) == Type.STRING && type.kind() != Type.Kind.DECIMAL;
    }

    public static long[] of(Column column) {
        if (dependOnOtherRows(column.type())) {
            return of((StringColumn) SortableEncoding.encode(column));
        }
        var bits = new long[column.size()];
        if (column instanceof LongColumn numbers) {
            for (int row = 0; row < bits.length; row++) {
                bits[row] = numbers.get(row) ^ Long.MIN_VALUE;
            }
        } else if (column instanceof DoubleColumn numbers) {
            for (int row = 0; row < bits.length; row++) {
                bits[row] = of(numbers.get(row));
            }
        } else if (column instanceof WideDecimalColumn numbers) {
            for (int row = 0;
                    row < bits.length;
                    row++) { // A number beyond a long is told only by its leading bits, since each of these steps keeps
                // the order.
                long high = numbers.high(row);
                long low = numbers.low(row);
                bits[row] = of(
                        high == low >> 63
                                ? (double) low
                                : high >= -(1L << 31) && high < 1L << 31
                                        ? (double) (high << 32 | low >>> 32) * 0x1p32
                                        : (double) high * 0x1p64);
            }
        } else {
            for (int row = 0; row < bits.length; row++) {
                bits[row] = ((BooleanColumn) column).get(row) ? 1 : 0;
            }
        }
        boolean[] nulls = column.nulls();
        for (int row = 0; nulls != null && row < bits.length; row++) {
            bits[row] = nulls[row] ? NULL : bits[row];
        }
        return bits;
    }

    static long of(double number) {
        // Adding zero turns -0 into 0. The bits of a negative number fall as it rises.
        long raw = Double.doubleToLongBits(number + 0.0);
        return raw < 0 ? ~raw : raw ^ Long.MIN_VALUE;
    }

    /** It leaves out the start that all have in common. That is guessed from a few, so that as a rule each text is fetched once. */
    private static long[] of(StringColumn texts) {
        long[] bits = after(commonStart(texts, 1 + texts.size() / SAMPLES), texts);
        return bits != null ? bits : requireNonNull(after(commonStart(texts, 1), texts));
    }

    /** Null if a text lacks the start. */
    private static long @Nullable [] after(String start, StringColumn texts) {
        var bits = new long[texts.size()];
        for (int from = 0; from < bits.length; from += AT_ONCE) {
            int to = Math.min(bits.length, from + AT_ONCE);
            // In so short a loop, these reads wait for memory all at once.
            for (int row = from; row < to; row++) {
                String text = texts.get(row);
                bits[row] = text == null ? NULL : text.length();
            }
            for (int row = from; row < to; row++) {
                String text = texts.get(row);
                if (text != null) {
                    if (!text.startsWith(start)) {
                        return null;
                    }
                    bits[row] = of(text, start.length());
                }
            }
        }
        return bits;
    }

    /** A byte for each character, and 0 after the end. A character that needs more ends it. */
    private static long of(String text, int from) {
        long bits = 0;
        int end = Math.min(text.length(), from + Long.BYTES);
        for (int index = from; index < end; index++) {
            long letter = Math.min(TOP_BYTE, text.charAt(index) + 1);
            bits |= letter << (Long.SIZE - Byte.SIZE * (index - from + 1));
            if (letter == TOP_BYTE) {
                break;
            }
        }
        return bits;
    }

    /** What the texts of every so many rows start with alike. */
    private static String commonStart(StringColumn texts, int stride) {
        String common = null;
        for (int row = 0; row < texts.size(); row += stride) {
            String text = texts.get(row);
            common = common == null ? text : common;
            while (text != null && common != null && !text.startsWith(common)) {
                common = common.substring(0, Math.min(text.length(), common.length() - 1));
            }
        }
        return common == null ? "" : common;
    }
}

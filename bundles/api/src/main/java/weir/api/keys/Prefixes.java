package weir.api.keys;

import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;

/** For each value, 64 bits that order values as far as they go, without a sign. Values with the same bits may still differ. */
final class Prefixes {
    private static final long NULL = -1;
    private static final int TOP_BYTE = 0xFF;

    private Prefixes() {}

    /** Null for a type that has none. */
    static long @Nullable [] of(Column column) {
        if (column instanceof StringColumn texts) {
            return of(texts);
        }
        if (!(column instanceof LongColumn numbers)) {
            return null;
        }
        var bits = new long[column.size()];
        for (int row = 0; row < bits.length; row++) {
            bits[row] = numbers.isNull(row) ? NULL : numbers.get(row) ^ Long.MIN_VALUE;
        }
        return bits;
    }

    private static long[] of(StringColumn texts) {
        int common = commonLength(texts);
        var bits = new long[texts.size()];
        for (int row = 0; row < bits.length; row++) {
            String text = texts.get(row);
            bits[row] = text == null ? NULL : of(text, common);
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

    /** How many characters all start with alike. */
    private static int commonLength(StringColumn texts) {
        String common = null;
        for (int row = 0; row < texts.size(); row++) {
            String text = texts.get(row);
            common = common == null ? text : common;
            while (text != null && common != null && !text.startsWith(common)) {
                common = common.substring(0, Math.min(text.length(), common.length() - 1));
            }
        }
        return common == null ? 0 : common.length();
    }
}

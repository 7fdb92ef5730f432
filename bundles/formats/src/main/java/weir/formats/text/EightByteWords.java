package weir.formats.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Takes bytes eight at a time, the first in a long's lowest bits. */
public final class EightByteWords {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long SIGNS = 0x8080808080808080L;

    private EightByteWords() {}

    /** From none to seven bytes, with zeros after them. */
    public static long part(byte[] bytes, int from, int length) {
        if (from + Long.BYTES <= bytes.length) {
            return at(bytes, from) & ((1L << (length * Byte.SIZE)) - 1);
        }
        long word = 0;
        for (int index = length - 1; index >= 0; index--) {
            word = (word << Byte.SIZE) | (bytes[from + index] & 0xFF);
        }
        return word;
    }

    public static long at(byte[] bytes, int from) {
        return (long) LONGS.get(bytes, from);
    }

    /** The position of the first byte that is the wanted one, or is no higher than a carriage return; else the limit. */
    public static int findOrControl(byte[] bytes, int from, int limit, byte wanted) {
        long pattern = filledWith(wanted);
        int at = from;
        for (; at + Long.BYTES <= limit; at += Long.BYTES) {
            long word = at(bytes, at);
            long hits = below(word ^ pattern, 1) | below(word, '\r' + 1);
            if (hits != 0) {
                return at + (Long.numberOfTrailingZeros(hits) >>> 3);
            }
        }
        while (at < limit && bytes[at] != wanted && (bytes[at] & 0xFF) > '\r') {
            at++;
        }
        return at;
    }

    /** The position of the first quote, backslash or control character. There must be one, with seven more bytes after it. */
    public static int findQuoteOrEscape(byte[] bytes, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long word = at(bytes, at);
            long hits = below(word ^ (ONES * '"'), 1) | below(word ^ (ONES * '\\'), 1) | below(word, ' ');
            if (hits != 0) {
                return at + (Long.numberOfTrailingZeros(hits) >>> 3);
            }
        }
    }

    /** The position of the first byte that is not ASCII; else the limit. */
    public static int findHigh(byte[] bytes, int from, int limit) {
        int at = from;
        while (at + 2 * Long.BYTES <= limit && ((at(bytes, at) | at(bytes, at + Long.BYTES)) & SIGNS) == 0) {
            at += 2 * Long.BYTES;
        }
        while (at < limit && bytes[at] >= 0) {
            at++;
        }
        return at;
    }

    public static long filledWith(byte value) {
        return ONES * (value & 0xFF);
    }

    /** Sets the sign of just those bytes in which two words agree. */
    public static long matches(long word, long other) {
        long difference = word ^ other;
        return ~(((difference & ~SIGNS) + ~SIGNS) | difference) & SIGNS;
    }

    /** Sets the sign of the first byte that is below a bound, and of none before it. */
    private static long below(long word, int bound) {
        return (word - ONES * bound) & ~word & SIGNS;
    }
}

package weir.formats.chunk;

import java.math.BigInteger;
import weir.formats.text.EightByteWords;

/** Decimal digits, eight at a time. */
public final class FastDigitParser {
    public static final int MOST = 18;

    private static final long ZEROS = 0x3030303030303030L;
    private static final int SIGNIFICAND_BITS = 53;
    private static final long[] POWERS = new long[MOST + 1];

    /** The leading 63 bits of each negative power of ten, rounded down, and the power of two that they were scaled by. */
    private static final long[] RECIPROCALS = new long[MOST + 1];

    private static final int[] SCALES = new int[MOST + 1];

    static {
        for (int power = 0; power <= MOST; power++) {
            BigInteger divisor = BigInteger.TEN.pow(power);
            POWERS[power] = divisor.longValueExact();
            SCALES[power] = 62 + divisor.subtract(BigInteger.ONE).bitLength();
            RECIPROCALS[power] =
                    BigInteger.ONE.shiftLeft(SCALES[power]).divide(divisor).longValueExact();
        }
    }

    private FastDigitParser() {}

    /** @param exponent from 0 to {@link #MOST} */
    public static long powerOfTen(int exponent) {
        return POWERS[exponent];
    }

    /** A number with the digits in a range written after it, up to {@link #MOST} in all. Negative if any is no digit. */
    public static long append(long number, byte[] bytes, int from, int to) {
        long value = number;
        long strays = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            int count = Math.min(Long.BYTES, to - at);
            long digits = (EightByteWords.at(bytes, at) ^ ZEROS) << (Long.SIZE - count * Byte.SIZE);
            strays |= digits | (digits + 0x0606060606060606L);
            long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
            long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
            value = value * POWERS[count] + ((fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL);
        }
        return (strays & 0xF0F0F0F0F0F0F0F0L) == 0 ? value : -1;
    }

    /**
     * The double nearest to a number of at most {@link #MOST} digits, of which some are decimals, by the first step of Eisel
     * and Lemire's method. NaN if it lies too near the middle between two doubles to tell.
     */
    public static double quotient(long digits, int decimals) {
        if (digits < 1L << SIGNIFICAND_BITS) {
            return (double) digits / (double) POWERS[decimals];
        }
        int shift = Long.numberOfLeadingZeros(digits) - 1;
        // This is short of the exact product by less than 2.
        long product = Math.multiplyHigh(digits << shift, RECIPROCALS[decimals]);
        int spare = Long.SIZE - Long.numberOfLeadingZeros(product) - SIGNIFICAND_BITS;
        long pastMiddle = (product & ((1L << spare) - 1)) - (1L << (spare - 1));
        if (pastMiddle == 0 || pastMiddle == -1) {
            return Double.NaN;
        }
        long exponent = (long) Long.SIZE - shift - SCALES[decimals];
        return (double) product * Double.longBitsToDouble((exponent + Double.MAX_EXPONENT) << (SIGNIFICAND_BITS - 1));
    }
}

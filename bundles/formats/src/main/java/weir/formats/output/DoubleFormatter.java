package weir.formats.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.stream.LongStream;

/** A double in the fewest digits that tell it from its neighbours, with an exponent only if it is very large or very small. */
final class DoubleFormatter {
    private static final double LEAST_PLAIN = 1e-4;
    private static final double BEYOND_PLAIN = 1e15;
    private static final int FRACTION_BITS = 52;

    /** Up to the most decimals that a plain number needs. */
    private static final long[] POWERS_OF_FIVE =
            LongStream.iterate(1, power -> 5 * power).limit(21).toArray();

    private DoubleFormatter() {}

    static String text(double number) {
        var out = new Utf8OutputBuffer();
        append(number, out);
        return out.takeText();
    }

    static void append(double number, Utf8OutputBuffer out) {
        double size = Math.abs(number);
        if (!(size < BEYOND_PLAIN) || (size < LEAST_PLAIN && size > 0)) {
            out.append(withExponent(number));
            return;
        }
        if (number < 0) {
            out.append('-');
        }
        long whole = (long) size;
        out.append(whole);
        if ((double) whole != size) {
            out.append('.');
            appendDecimals(size, whole, out);
        }
    }

    /**
     * Giulietti's Schubfach, in a range where its products are exact in 128 bits. It takes so many decimals that the neighbouring doubles
     * are from 1 to 10 units away. At most one multiple of 10 is then nearer to the number than to those, and it is the shortest. Failing
     * that, the nearest unit is.
     */
    private static void appendDecimals(double size, long whole, Utf8OutputBuffer out) {
        int binaryPlaces = FRACTION_BITS - Math.getExponent(size);
        long significand = (Double.doubleToRawLongBits(size) & ((1L << FRACTION_BITS) - 1)) | (1L << FRACTION_BITS);
        // 1233 / 4096 is the logarithm of 2.
        int places = ((binaryPlaces * 1233) >> 12) + 1;
        // A unit is 2^shift, and the distance to a neighbour 5^places. That is odd, so no decimal lies just halfway.
        int shift = binaryPlaces - places;
        long spacing = POWERS_OF_FIVE[places];
        long low = significand * spacing;
        long units = Math.multiplyHigh(significand, spacing) << (Long.SIZE - shift) | low >>> shift;
        long remainder = low & ((1L << shift) - 1);
        long decimals = units - ((whole * spacing) << places);
        long tens = decimals / 10;
        long aboveTen = ((decimals - tens * 10) << shift) + remainder;
        boolean roundsUp = 2 * ((10L << shift) - aboveTen) < spacing;
        if (!roundsUp && 2 * aboveTen > spacing) {
            out.appendDigits(decimals + (2 * remainder + (decimals & 1) > 1L << shift ? 1 : 0), places);
            return;
        }
        decimals = roundsUp ? tens + 1 : tens;
        for (places--; decimals % 10_000 == 0; places -= 4) {
            decimals /= 10_000;
        }
        for (; decimals % 10 == 0; places--) {
            decimals /= 10;
        }
        out.appendDigits(decimals, places);
    }

    private static String withExponent(double number) {
        String text = NumberOutput.toString(number, true);
        int mark = text.indexOf('E');
        if (mark < 0) {
            return text;
        }
        int exponent = Integer.parseInt(text, mark + 1, text.length(), 10);
        return text.substring(0, text.startsWith(".0E", mark - 2) ? mark - 2 : mark)
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }
}

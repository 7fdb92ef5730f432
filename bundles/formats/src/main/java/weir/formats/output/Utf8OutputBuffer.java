package weir.formats.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Text on its way out, as UTF-8. It starts small, since many an encoder writes only one row. */
final class Utf8OutputBuffer {
    private static final int FIRST_CAPACITY = 256;
    private static final int WORTH_WRITING = 1 << 15;
    private static final int MOST_DIGITS = 19;

    /** The three digits of each number below 1,000, the first in the lowest byte. */
    private static final int[] DIGIT_TRIPLES = new int[1000];

    static {
        Arrays.setAll(DIGIT_TRIPLES, number -> 0x303030 + (number / 100 | number / 10 % 10 << 8 | number % 10 << 16));
    }

    private byte[] bytes = new byte[FIRST_CAPACITY];
    private int length;

    void append(char ascii) {
        reserve(1)[length++] = (byte) ascii;
    }

    void append(byte[] encoded) {
        System.arraycopy(encoded, 0, reserve(encoded.length), length, encoded.length);
        length += encoded.length;
    }

    void append(String text) {
        append(text.getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Appends a text if it is all ASCII and has none of some characters, and else nothing.
     *
     * @param special has a flag for each ASCII character
     */
    boolean appendUnless(boolean[] special, String text) {
        byte[] room = reserve(text.length());
        int start = length;
        for (int index = 0; index < text.length(); index++) {
            char letter = text.charAt(index);
            if (letter >= special.length || special[letter]) {
                return false;
            }
            room[start + index] = (byte) letter;
        }
        length = start + text.length();
        return true;
    }

    void append(long number) {
        if (number == Long.MIN_VALUE) {
            append(Long.toString(number));
            return;
        }
        if (number < 0) {
            append('-');
        }
        long size = Math.abs(number);
        int digits = 1;
        for (long bound = 10; digits < MOST_DIGITS && size >= bound; bound *= 10) {
            digits++;
        }
        appendDigits(size, digits);
    }

    /** A number that is not negative, with zeros before it to fill so many places. It must fit them. */
    void appendDigits(long number, int places) {
        byte[] room = reserve(places);
        int start = length;
        length += places;
        int at = length;
        long rest = number;
        for (; at - start > 3; at -= 3) {
            long higher = rest / 1000;
            int triple = DIGIT_TRIPLES[(int) (rest - higher * 1000)];
            room[at - 3] = (byte) triple;
            room[at - 2] = (byte) (triple >> 8);
            room[at - 1] = (byte) (triple >> 16);
            rest = higher;
        }
        int triple = DIGIT_TRIPLES[(int) rest];
        room[at - 1] = (byte) (triple >> 16);
        if (at - start > 1) {
            room[at - 2] = (byte) (triple >> 8);
        }
        if (at - start > 2) {
            room[at - 3] = (byte) triple;
        }
    }

    void drainIfLong(OutputStream out) throws IOException {
        if (length >= WORTH_WRITING) {
            drain(out);
        }
    }

    /** It is empty afterwards, even if the write fails. */
    void drain(OutputStream out) throws IOException {
        int written = length;
        length = 0;
        if (written > 0) {
            out.write(bytes, 0, written);
        }
    }

    /** Empties it. */
    String takeText() {
        var text = new String(bytes, 0, length, StandardCharsets.UTF_8);
        length = 0;
        return text;
    }

    private byte[] reserve(int more) {
        if (bytes.length - length < more) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(length, more), 2 * bytes.length));
        }
        return bytes;
    }
}

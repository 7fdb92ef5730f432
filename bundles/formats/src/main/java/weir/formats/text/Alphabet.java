package weir.formats.text;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Tells UTF-8 from Windows-1252 in one input. The two agree on ASCII, so the question stays open until other bytes come.
 * Once an input has shown itself to be UTF-8, bytes that are not are damage.
 */
public final class Alphabet {
    /** The end of a message about bytes that {@link #decode} refused. */
    public static final String COMPLAINT =
            "has bytes that do not fit the file's encoding; if that is wrong, set encoding";

    private static final Charset WESTERN = Charset.forName("windows-1252");
    private static final char UNDEFINED = '\uFFFD';

    private boolean utf8;

    Alphabet(boolean knownToBeUtf8) {
        utf8 = knownToBeUtf8;
    }

    /** One that knows what this does, and learns by itself from here on. */
    public Alphabet copy() {
        return new Alphabet(utf8);
    }

    /** The text, or null if the bytes are damaged. */
    public @Nullable String decode(byte[] bytes, int from, int to) {
        if (acceptsAsUtf8(bytes, from, to)) {
            return new String(bytes, from, to - from, StandardCharsets.UTF_8);
        }
        String text = new String(bytes, from, to - from, WESTERN);
        return utf8 || text.indexOf(UNDEFINED) >= 0 ? null : text;
    }

    /** Whether these bytes are sound, and would be decoded alike now and at any later time. */
    public boolean isSureOf(byte[] bytes, int from, int to) {
        int wide = wideCharacters(bytes, from, to);
        return wide == 0 || (utf8 && wide > 0);
    }

    public boolean acceptsAsUtf8(byte[] bytes, int from, int to) {
        int wide = wideCharacters(bytes, from, to);
        utf8 |= wide > 0;
        return wide >= 0;
    }

    /** The likeliest text, for where a wrong letter does no harm. */
    public static String guess(byte[] bytes, int from, int to) {
        return new String(
                bytes, from, to - from, wideCharacters(bytes, from, to) < 0 ? WESTERN : StandardCharsets.UTF_8);
    }

    /** How many characters take several bytes, or -1 if the bytes are not well-formed UTF-8. */
    private static int wideCharacters(byte[] bytes, int from, int to) {
        int wide = 0;
        int at = from;
        while (at < to) {
            int lead = bytes[at++] & 0xFF;
            if (lead < 0x80) {
                continue;
            }
            int more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
            if (lead < 0xC2 || lead > 0xF4 || at + more > to) {
                return -1;
            }
            int point = lead & (0x3F >> more);
            for (int left = more; left > 0; left--) {
                if ((bytes[at] & 0xC0) != 0x80) {
                    return -1;
                }
                point = (point << 6) | (bytes[at++] & 0x3F);
            }
            boolean overlong = point < (more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80);
            if (overlong || point > Character.MAX_CODE_POINT || (point >= 0xD800 && point <= 0xDFFF)) {
                return -1;
            }
            wide++;
        }
        return wide;
    }
}

package weir.formats.text;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The bytes of a {@link TextBuffer} as strings. */
public final class Utf8StringDecoder {
    /** The end of a message about bytes that {@link #decode} refused. */
    public static final String COMPLAINT =
            "has bytes that do not fit the file's encoding; if that is wrong, set encoding";

    private Utf8StringDecoder() {}

    /** The text, or null if the bytes are damaged. */
    public static @Nullable String decode(byte[] bytes, int from, int to) {
        try {
            String text = lenient(bytes, from, to);
            return text.indexOf('\uFFFD') < 0
                    ? text
                    : StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes, from, to - from))
                            .toString();
        } catch (CharacterCodingException damaged) {
            return null;
        }
    }

    /** For where a wrong letter does no harm. */
    public static String lenient(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.UTF_8);
    }
}

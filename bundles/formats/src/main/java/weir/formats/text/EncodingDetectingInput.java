package weir.formats.text;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.api.syntax.EncodingDetector;

/**
 * An input as UTF-8, in the encoding of its first line that is more than ASCII. A stream cannot be read ahead, so that
 * is decided, whenever that comes.
 */
final class EncodingDetectingInput extends InputStream {
    private static final int LONGEST_SAMPLE = 4096;

    private final PeekableInput in;
    private @Nullable InputStream text;

    EncodingDetectingInput(PeekableInput in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        var one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (text == null) {
            int count = in.read(into, offset, length);
            int ascii = EightByteWords.findHigh(into, offset, offset + Math.max(0, count)) - offset;
            if (ascii >= count) {
                return count;
            }
            in.unread(Arrays.copyOfRange(into, offset + ascii, offset + count));
            if (ascii > 0) {
                return ascii;
            }
            text = Utf8Transcoder.of(in, EncodingDetector.of(in.peekLine(LONGEST_SAMPLE)));
        }
        return text.read(into, offset, length);
    }

    @Override
    public int available() throws IOException {
        return (text == null ? in : text).available();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}

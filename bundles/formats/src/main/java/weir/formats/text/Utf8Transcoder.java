package weir.formats.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Text in another encoding, as UTF-8. What is damaged in it stays damaged, and so costs only its own row. */
final class Utf8Transcoder extends InputStream {
    private static final byte[] REPLACEMENT = "\uFFFD".getBytes(StandardCharsets.UTF_8);

    private final Reader reader;
    private final char[] characters = new char[8192];
    private ByteBuffer pending = ByteBuffer.allocate(0);

    private Utf8Transcoder(InputStream in, Charset charset) {
        reader = new InputStreamReader(in, charset);
    }

    static InputStream of(InputStream in, Charset charset) {
        return charset.equals(StandardCharsets.UTF_8) ? in : new Utf8Transcoder(in, charset);
    }

    @Override
    public int read() throws IOException {
        return refill() ? pending.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!refill()) {
            return -1;
        }
        int count = Math.min(length, pending.remaining());
        pending.get(bytes, offset, count);
        return count;
    }

    @Override
    public int available() throws IOException {
        return pending.hasRemaining() ? pending.remaining() : reader.ready() ? 1 : 0;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private boolean refill() throws IOException {
        if (!pending.hasRemaining()) {
            var text = new String(characters, 0, Math.max(0, reader.read(characters)));
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            int last = text.indexOf('\uFFFD') < 0 ? -1 : bytes.length - REPLACEMENT.length;
            for (int at = 0; at <= last; at++) {
                if (Arrays.equals(bytes, at, at + REPLACEMENT.length, REPLACEMENT, 0, REPLACEMENT.length)) {
                    bytes[at] = (byte) 0xFF;
                }
            }
            pending = ByteBuffer.wrap(bytes);
        }
        return pending.hasRemaining();
    }
}

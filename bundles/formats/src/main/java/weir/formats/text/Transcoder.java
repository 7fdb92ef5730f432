package weir.formats.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import weir.api.problem.RunException;

/** Text in another encoding, as UTF-8. */
final class Transcoder extends InputStream {
    private final String name;
    private final Charset charset;
    private final Reader reader;
    private final char[] characters = new char[8192];
    private ByteBuffer pending = ByteBuffer.allocate(0);

    Transcoder(String name, InputStream in, Charset charset) {
        this.name = name;
        this.charset = charset;
        reader = new InputStreamReader(in, charset.newDecoder());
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
        try {
            if (!pending.hasRemaining()) {
                int count = Math.max(0, reader.read(characters));
                pending = ByteBuffer.wrap(new String(characters, 0, count).getBytes(StandardCharsets.UTF_8));
            }
            return pending.hasRemaining();
        } catch (CharacterCodingException misfit) {
            throw new RunException(
                    name + ": has bytes that are not " + charset + "; it is damaged, or encoding must name another",
                    misfit);
        }
    }
}

package weir.formats.text;

import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** A stream that takes bytes back. Unlike the JDK's, it gives those without waiting for more. */
final class PeekableInput extends FilterInputStream {
    private ByteBuffer back = ByteBuffer.allocate(0);

    PeekableInput(InputStream in) {
        super(in);
    }

    /** The bytes up to the next line end, or so many. They stay to be read. */
    byte[] peekLine(int most) throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next = read(); next >= 0; next = read()) {
            line.write(next);
            if (line.size() == most || TextBuffer.isLineEnd((byte) next)) {
                break;
            }
        }
        byte[] bytes = line.toByteArray();
        unread(bytes);
        return bytes;
    }

    void unread(byte[] bytes) {
        back = ByteBuffer.allocate(bytes.length + back.remaining())
                .put(bytes)
                .put(back)
                .flip();
    }

    @Override
    public int read() throws IOException {
        return back.hasRemaining() ? back.get() & 0xFF : in.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!back.hasRemaining()) {
            return in.read(into, offset, length);
        }
        int count = Math.min(length, back.remaining());
        back.get(into, offset, count);
        return count;
    }

    @Override
    public int available() throws IOException {
        return back.hasRemaining() ? back.remaining() : in.available();
    }
}

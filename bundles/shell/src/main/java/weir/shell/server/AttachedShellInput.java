package weir.shell.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The input of an attached shell, as a stream. */
final class AttachedShellInput extends InputStream {
    private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();
    private ByteBuffer current = ByteBuffer.allocate(0);
    private volatile boolean ended;

    /** No bytes are the end. */
    void add(byte[] bytes) {
        pieces.add(bytes);
    }

    @Override
    public int read() throws IOException {
        return hasBytes() ? current.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!hasBytes()) {
            return -1;
        }
        int count = Math.min(length, current.remaining());
        current.get(into, offset, count);
        return count;
    }

    private boolean hasBytes() throws InterruptedIOException {
        if (!current.hasRemaining() && !ended) {
            try {
                current = ByteBuffer.wrap(pieces.take());
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("reading was stopped");
            }
            ended = !current.hasRemaining();
        }
        return !ended;
    }
}

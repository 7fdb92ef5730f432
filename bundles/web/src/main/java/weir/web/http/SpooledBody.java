package weir.web.http;

import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** The body of an answer whose status is known only at its end. What does not fit in a small buffer waits in a temporary file. */
final class SpooledBody extends OutputStream {
    private static final int BUFFER_BYTES = 1 << 20;

    private final ByteArrayOutputStream latest = new ByteArrayOutputStream();
    private @Nullable FileChannel earlier;
    private boolean closed;

    @Override
    public void write(int single) throws IOException {
        write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        latest.write(bytes, offset, length);
        if (latest.size() > BUFFER_BYTES) {
            latest.writeTo(Channels.newOutputStream(file()));
            latest.reset();
        }
    }

    synchronized void sendAs(HttpServletResponse response) throws IOException {
        response.setContentLengthLong(latest.size() + (earlier == null ? 0 : earlier.size()));
        if (earlier != null) {
            Channels.newInputStream(earlier.position(0)).transferTo(response.getOutputStream());
        }
        latest.writeTo(response.getOutputStream());
    }

    private FileChannel file() throws IOException {
        if (closed) {
            throw new IOException("nobody waits for this answer any more");
        }
        if (earlier == null) {
            earlier = FileChannel.open(
                    Files.createTempFile("weir-answer-", ".tmp"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return earlier;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (earlier != null) {
            earlier.close();
        }
    }
}

package weir.files.read;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.io.Decoder;
import weir.api.io.Records;
import weir.api.problem.RunException;
import weir.api.syntax.ColumnDefinition;

/**
 * The records of a byte source, read without waiting for it. A decoder can only wait for bytes, so it has a thread of its own. That
 * takes turns with the caller, and does nothing between two calls.
 */
public final class NonBlockingDecoder implements Closeable {
    private final LiveByteSource byteSource;
    private final String name;
    private final List<ColumnDefinition.Read> columns;
    private final Semaphore decodersTurn = new Semaphore(0);
    private final Semaphore callersTurn = new Semaphore(0);
    private final LastLineTracker lines = new LastLineTracker();
    private YieldReason yieldReason = YieldReason.GAVE;
    private int wanted;
    private @Nullable ByteBuffer bytes = ByteBuffer.allocate(0);
    private Records given = Records.none();
    private @Nullable Throwable failure;
    private volatile boolean closed;

    /** Why the decoder has handed the turn back. */
    private enum YieldReason {
        HUNGRY,
        GAVE,
        ENDED
    }

    NonBlockingDecoder(LiveByteSource byteSource, String name, Decoder decoder, List<ColumnDefinition.Read> columns) {
        this.byteSource = byteSource;
        this.name = name;
        this.columns = columns;
        var thread = new Thread(() -> decode(decoder), "weir-follower");
        thread.setDaemon(true);
        thread.start();
    }

    /** None if the byte source holds no further whole record for now; null at its end. A line that the end cuts short is a broken record. */
    public @Nullable Records read(int most) throws IOException {
        wanted = most;
        while (yieldReason != YieldReason.ENDED) {
            if (yieldReason == YieldReason.HUNGRY) {
                bytes = byteSource.next();
                if (bytes != null && !bytes.hasRemaining()) {
                    return Records.none();
                }
            }
            decodersTurn.release();
            callersTurn.acquireUninterruptibly();
            if (yieldReason == YieldReason.GAVE) {
                return given;
            }
        }
        return ending();
    }

    /** The number of the line that has begun and not ended, or else 0. */
    public long unfinishedLine() {
        return lines.isUnfinished() ? lines.number() : 0;
    }

    @Override
    public void close() throws IOException {
        closed = true;
        decodersTurn.release();
        byteSource.close();
    }

    private @Nullable Records ending() throws IOException {
        Throwable cause = failure;
        failure = null;
        if (cause == null) {
            return null;
        }
        if (cause instanceof LastLineTracker.UnfinishedException) {
            List<Column> nulls = columns.stream()
                    .map(column -> Column.repeat(column.type(), null, 1))
                    .toList();
            var flaw = new Records.Flaw(0, "the input ends in the middle of this line, which may be cut short", true);
            return new Records(nulls, new long[] {lines.number()}, List.of(flaw), row -> lines.rest(), name);
        }
        if (cause instanceof RunException explained) {
            throw explained;
        }
        throw cause instanceof IOException unreadable ? unreadable : new IOException(cause.toString(), cause);
    }

    private void decode(Decoder decoder) {
        decodersTurn.acquireUninterruptibly();
        try (Decoder.Cursor cursor = decoder.open(new LiveDecoderInput())) {
            for (Records records = cursor.read(wanted); records != null; records = cursor.read(wanted)) {
                given = records;
                handBack(YieldReason.GAVE);
            }
        } catch (IOException | RuntimeException | Error thrown) {
            failure = thrown;
        } finally {
            yieldReason = YieldReason.ENDED;
            callersTurn.release();
        }
    }

    private void handBack(YieldReason reason) throws IOException {
        if (!closed) {
            yieldReason = reason;
            callersTurn.release();
            decodersTurn.acquireUninterruptibly();
        }
        if (closed) {
            throw new InterruptedIOException("following was stopped");
        }
    }

    private final class LiveDecoderInput implements Decoder.Input {
        @Override
        public String name() {
            return name;
        }

        @Override
        public InputStream open() throws IOException {
            return lines.watch(FileDecoderInput.unpacked(new LiveInputStream()));
        }

        @Override
        public boolean isRepeatable() {
            return false;
        }
    }

    private final class LiveInputStream extends InputStream {
        @Override
        public int read() throws IOException {
            ByteBuffer atHand = await();
            return atHand == null ? -1 : atHand.get() & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            ByteBuffer atHand = await();
            if (atHand == null) {
                return -1;
            }
            int count = Math.min(length, atHand.remaining());
            atHand.get(into, offset, count);
            return count;
        }

        private @Nullable ByteBuffer await() throws IOException {
            while (bytes != null && !bytes.hasRemaining()) {
                handBack(YieldReason.HUNGRY);
            }
            return bytes;
        }
    }
}

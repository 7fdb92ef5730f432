package weir.files.read;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that come only once. The first megabytes are kept, so that a second reader can look ahead. A thread of its own
 * does the reading, since a read from a pipe ignores interrupts.
 */
public final class PipeInput {
    private static final int CHUNK = 64 << 10;
    private static final int MOST_KEPT = 16 << 20;
    private static final int CHUNKS_AHEAD = 8;

    private final PipeOpener opener;
    private final boolean owned;
    private final BlockingQueue<PipeChunk> arrived = new ArrayBlockingQueue<>(CHUNKS_AHEAD);
    private final List<PipeChunk> kept = new ArrayList<>();
    private final Thread pump = new Thread(this::pump, "weir-pipe");
    private long keptBytes;
    private boolean opened;

    @FunctionalInterface
    public interface PipeOpener {
        InputStream open() throws IOException;
    }

    /** Bytes, or with none, the end or a failure. */
    private record PipeChunk(ByteBuffer bytes, @Nullable IOException failure) {}

    /** @param owned whether to close the stream after use */
    public PipeInput(PipeOpener opener, boolean owned) {
        this.opener = opener;
        this.owned = owned;
        pump.setDaemon(true);
    }

    /** The first stream gives all the bytes. A later one fails where those that are kept end. */
    public InputStream open() {
        boolean first = !opened;
        if (first) {
            opened = true;
            pump.start();
        }
        return new PipeStream(first);
    }

    private void pump() {
        try {
            IOException failure = null;
            try {
                drain(opener.open());
            } catch (IOException cannotRead) {
                failure = cannotRead;
            }
            arrived.put(new PipeChunk(ByteBuffer.allocate(0), failure));
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void drain(InputStream in) throws IOException, InterruptedException {
        try {
            var buffer = new byte[CHUNK];
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                arrived.put(new PipeChunk(ByteBuffer.wrap(Arrays.copyOf(buffer, count)), null));
            }
        } finally {
            if (owned) {
                in.close();
            }
        }
    }

    private final class PipeStream extends InputStream {
        /** What it costs to keep a chunk, besides its bytes. */
        private static final int OVERHEAD = 128;

        private final boolean first;
        private ByteBuffer current = ByteBuffer.allocate(0);
        private int nextKept;
        private boolean ended;

        PipeStream(boolean first) {
            this.first = first;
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

        @Override
        public int available() {
            boolean more = nextKept < kept.size() || (!arrived.isEmpty() && (first || keptBytes < MOST_KEPT));
            return current.hasRemaining() ? current.remaining() : more ? 1 : 0;
        }

        @Override
        public void close() {
            if (first) {
                pump.interrupt();
            }
        }

        private boolean hasBytes() throws IOException {
            if (!current.hasRemaining() && !ended) {
                PipeChunk chunk = next();
                if (chunk.failure != null) {
                    throw new IOException(chunk.failure.getMessage(), chunk.failure);
                }
                current = chunk.bytes.duplicate();
                ended = !current.hasRemaining();
            }
            return !ended;
        }

        private PipeChunk next() throws IOException {
            if (nextKept == kept.size() && keptBytes < MOST_KEPT) {
                PipeChunk chunk = await();
                kept.add(chunk);
                keptBytes += chunk.bytes.remaining() + OVERHEAD;
            }
            if (nextKept < kept.size()) {
                return kept.get(nextKept++);
            }
            if (!first) {
                throw new IOException("only the start of a pipe can be read twice");
            }
            return await();
        }

        private PipeChunk await() throws InterruptedIOException {
            try {
                return arrived.take();
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("reading was stopped");
            }
        }
    }
}

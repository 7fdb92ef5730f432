package weir.formats.chunk;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;

/** Cuts a stream into chunks, each up to its last line feed if it has one. */
final class LineAlignedChunkSplitter {
    private final InputStream in;
    private final int size;
    private final Deque<ByteChunk> spare = new ArrayDeque<>();
    private byte[] carried = {};
    private boolean ended;
    private @Nullable Exception failure;

    LineAlignedChunkSplitter(InputStream in, int size) {
        this.in = in;
        this.size = size;
    }

    /** Whether a further chunk can be begun without waiting. */
    boolean isReady() {
        try {
            return !ended && in.available() > 0;
        } catch (IOException unreadable) {
            stop(unreadable);
            return false;
        }
    }

    /** Waits for one byte at most. Null once there are no more, for whatever reason. */
    @Nullable
    ByteChunk next() {
        ByteChunk chunk = spare.isEmpty() ? new ByteChunk(size) : spare.pop();
        byte[] bytes = chunk.bytes();
        System.arraycopy(carried, 0, bytes, 0, carried.length);
        int filled = ended ? carried.length : fill(bytes, carried.length);
        int end = filled;
        while (end > 0 && bytes[end - 1] != '\n') {
            end--;
        }
        chunk.setLength(end == 0 ? filled : end);
        carried = Arrays.copyOfRange(bytes, chunk.length(), filled);
        return filled == 0 ? null : chunk;
    }

    void recycle(ByteChunk chunk) {
        spare.push(chunk);
    }

    /** A failure is held back until now, so that the rows before it come first however far ahead they were read. */
    void throwAnyFailure() throws IOException {
        if (failure instanceof IOException unreadable) {
            throw unreadable;
        } else if (failure instanceof RunException explained) {
            throw explained;
        }
    }

    private int fill(byte[] bytes, int from) {
        int filled = from;
        try {
            do {
                int count = in.read(bytes, filled, size - filled);
                ended = count < 0;
                filled += Math.max(0, count);
            } while (filled < size && isReady());
        } catch (IOException | RunException unreadable) {
            stop(unreadable);
        }
        return filled;
    }

    private void stop(Exception cause) {
        failure = cause;
        ended = true;
    }
}

package weir.engine.runtime.sort;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.time.EventTime;

/** Sorted rows in a file that nobody else can open, and that is gone when it is closed or the process dies. */
final class SortedRunFile implements SortedBlocks, Closeable {

    private final FileChannel file;
    private final SpillBlockCodec blockCodec;
    private final int merges;
    private long lastTime = EventTime.BEGINNING;
    private long readUpTo;

    /** @param merges how many merges its rows have been through */
    SortedRunFile(Path folder, SpillBlockCodec blockCodec, int merges) throws IOException {
        this.blockCodec = blockCodec;
        this.merges = merges;
        file = FileChannel.open(
                Files.createTempFile(folder, "weir-", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    int merges() {
        return merges;
    }

    long lastTime() {
        return lastTime;
    }

    void append(Batch block) throws IOException {
        ByteBuffer bytes = blockCodec.pack(block);
        ByteBuffer[] parts = {ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes.remaining()), bytes};
        while (parts[1].hasRemaining()) {
            file.write(parts);
        }
        lastTime = block.times()[block.size() - 1];
    }

    @Override
    public @Nullable Batch next() throws IOException {
        if (readUpTo == file.size()) {
            return null;
        }
        int length = fill(ByteBuffer.allocate(Integer.BYTES)).getInt();
        return blockCodec.unpack(fill(blockCodec.room(length)));
    }

    private ByteBuffer fill(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            if (file.read(bytes, readUpTo + bytes.position()) < 0) {
                throw new EOFException("a spool file was cut short");
            }
        }
        readUpTo += bytes.limit();
        return bytes.flip();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}

package weir.engine.spool;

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
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/** Sorted rows in a file that nobody else can open, and that is gone when it is closed or the process dies. */
final class Run implements Blocks, Closeable {
    private static final int VERSION = 1;

    private final FileChannel file;
    private final int merges;
    private long lastTime = EventTime.BEGINNING;
    private long readUpTo;

    /** @param merges how many merges its rows have been through */
    Run(Path folder, int merges) throws IOException {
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
        var out = new StateWriter();
        out.writeBatch(block);
        byte[] bytes = out.toBytes();
        ByteBuffer[] parts = {ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes.length), ByteBuffer.wrap(bytes)};
        while (parts[1].hasRemaining()) {
            file.write(parts);
        }
        lastTime = block.times()[block.size() - 1];
    }

    @Override
    public @Nullable Batch next() throws IOException {
        return readUpTo == file.size()
                ? null
                : new StateReader(read(read(Integer.BYTES).getInt(0)).array(), VERSION).readBatch();
    }

    private ByteBuffer read(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (file.read(bytes, readUpTo + bytes.position()) < 0) {
                throw new EOFException("a spool file was cut short");
            }
        }
        readUpTo += length;
        return bytes;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}

package weir.engine.runtime.sort;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.time.EventTime;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCursor;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.log.LogSegmentFolder;

/** Sorted rows in a temporary log, which is gone when it has been read or closed, or the process dies. */
final class SortedRun implements TimeSortedBlockIterator, AutoCloseable {
    private final Log<Batch> log;
    private final LogCursor<Batch> cursor;
    private final int merges;
    private long lastTime = EventTime.BEGINNING;

    /** @param merges how many merges its rows have been through */
    SortedRun(Path folder, SortedRunCodec codec, int merges) {
        this.merges = merges;
        log = new Log<>(codec, new LogSegmentFolder.Temporary(folder));
        cursor = log.readFrom(LogPosition.START);
    }

    int merges() {
        return merges;
    }

    long lastTime() {
        return lastTime;
    }

    void append(Batch block) throws IOException {
        log.write(block);
        lastTime = block.times()[block.size() - 1];
    }

    @Override
    public @Nullable Batch next() throws IOException {
        return cursor.next();
    }

    @Override
    public void close() {
        cursor.close();
    }
}

package weir.flink.task;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.flink.api.connector.source.SourceReaderContext;
import weir.api.time.EventTime;

/**
 * Keeps a task that reads files from running far ahead of the others in event time, since all that it sends meanwhile would wait on
 * the heap. Flink's own alignment bounds the lead in time, which is no measure of memory: this bounds it in bytes.
 */
final class WatermarkAlignment {
    private static final long MOST_BYTES_AHEAD = 16 << 20;

    private record SentBytes(long watermark, long bytes) {}

    private final SourceReaderContext context;
    private final Deque<SentBytes> ahead = new ArrayDeque<>();
    private long bytesAhead;
    private long slowest = EventTime.BEGINNING;
    private long told = EventTime.BEGINNING;
    private boolean asking;

    WatermarkAlignment(SourceReaderContext context) {
        this.context = context;
    }

    void sent(long watermark, long bytes) {
        if (bytes > 0) {
            ahead.add(new SentBytes(watermark, bytes));
            bytesAhead += bytes;
        }
    }

    boolean allows(long watermark) {
        return bytesAhead < MOST_BYTES_AHEAD || watermark <= slowest || context.currentParallelism() == 1;
    }

    /** Tells the enumerator how far it is, and asks after the others in good time. */
    void report(long watermark) {
        boolean asks = !asking && watermark != EventTime.END && bytesAhead > MOST_BYTES_AHEAD / 4;
        if (asks || watermark != told) {
            context.sendSourceEventToCoordinator(new ReaderSplitEnumerator.WatermarkEvent(watermark, asks));
            asking |= asks;
            told = watermark;
        }
    }

    void hear(long least) {
        asking = false;
        slowest = least;
        while (!ahead.isEmpty() && ahead.element().watermark <= slowest) {
            bytesAhead -= ahead.remove().bytes;
        }
    }

    boolean awaitsAnswer() {
        return asking;
    }
}

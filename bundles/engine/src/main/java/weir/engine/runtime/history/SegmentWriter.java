package weir.engine.runtime.history;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.List;
import java.util.concurrent.TimeUnit;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.history.block.BlockCodec;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.DurableFileOperations;

/** Adds blocks to a new segment. After a failure it can only be closed, since its dictionaries are ahead of its file. */
final class SegmentWriter {
    private static final long MOST_ROWS = 4 << 20;
    private static final long MOST_DICTIONARY_BYTES = 32 << 20;

    /** A segment that spans more time than this ends early, if it is large enough to be worth its file and its dictionaries. */
    private static final long LONG_SPAN = TimeUnit.HOURS.toMillis(1);

    private static final long LEAST_BYTES = 256 << 10;
    private static final int LEAST_ROWS_PER_TEXT = 16;

    private final RandomAccessFile file;
    private final BlockCodec codec;
    private HistorySegment segment;
    private boolean unsynced;

    SegmentWriter(CheckpointAttachedFiles attachments, RowLayout layout, HistoryPosition start) throws IOException {
        segment = HistorySegment.empty(layout, start);
        codec = layout.newCodec();
        attachments.use(segment.name());
        try {
            file = new RandomAccessFile(attachments.pathOf(segment.name()).toFile(), "rw");
        } catch (IOException failure) {
            attachments.release(segment.name());
            throw failure;
        }
        DurableFileOperations.syncNames(attachments.pathOf(""));
    }

    HistorySegment segment() {
        return segment;
    }

    void append(List<IntakeBatch> batches) throws IOException {
        HistorySegment block = new HistorySegment(
                        segment.name(), segment.layout(), segment.end(), segment.end(), HistorySegment.NO_TIMES, 0, 0)
                .plus(batches);
        byte[] framed = ChecksummedSections.framed(ChecksummedSections.bytesOf(out -> {
            block.end().write(out);
            out.writeLong(block.span().start());
            out.writeLong(block.span().end());
            codec.write(out, batches);
        }));
        unsynced = true;
        file.write(framed);
        segment = segment.plus(block, framed.length);
    }

    /** @param wantedFrom the time before which rows are to be deleted, which they can be only with their whole segment */
    boolean isFull(long mostBytes, long wantedFrom) {
        long rows = segment.end().rows() - segment.start().rows();
        Span span = segment.span();
        boolean isOld = span.start() < wantedFrom || EventTime.plus(span.start(), LONG_SPAN) < span.end();
        return rows >= MOST_ROWS
                || segment.bytes() >= mostBytes
                || codec.footprint() >= MOST_DICTIONARY_BYTES
                || (isOld && segment.bytes() >= LEAST_BYTES && rows >= LEAST_ROWS_PER_TEXT * codec.texts());
    }

    void sync() throws IOException {
        if (unsynced) {
            file.getFD().sync();
            unsynced = false;
        }
    }

    void close() {
        try (file) {
            sync();
        } catch (IOException unsaved) {
            // If a crash follows, the checksums show what was lost, and that is void.
        }
    }
}

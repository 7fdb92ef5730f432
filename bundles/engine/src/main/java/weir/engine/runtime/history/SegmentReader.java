package weir.engine.runtime.history;

import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import weir.api.state.StateReader;
import weir.api.time.Span;
import weir.engine.runtime.history.block.BlockCodec;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.store.ChecksummedSections;

/** Reads the blocks of one segment in turn. It holds no file open between two. */
final class SegmentReader {
    private final Path path;
    private final BlockCodec codec;
    private HistoryPosition position;
    private long offset;

    SegmentReader(Path path, HistorySegment segment) {
        this.path = path;
        codec = segment.layout().newCodec();
        position = segment.start();
    }

    boolean reads(HistorySegment segment) {
        return path.endsWith(segment.name());
    }

    /** Where the next block starts. */
    HistoryPosition position() {
        return position;
    }

    /**
     * The batches of the next block, or none if that ends by a position or has none of the wanted times.
     *
     * @throws IOException if it is damaged, which makes the later ones unreadable too
     */
    List<IntakeBatch> next(HistoryPosition passed, Span wanted) throws IOException {
        byte[] section;
        try (DataInputStream in = ChecksummedSections.open(path)) {
            in.skipNBytes(offset);
            section = ChecksummedSections.read(in, Files.size(path) - offset);
        } catch (FileNotFoundException unopened) {
            if (Files.exists(path)) {
                // As with too many open files: its rows may be whole, and must not be passed.
                throw new UncheckedIOException(unopened);
            }
            throw unopened;
        }
        offset += section.length + ChecksummedSections.FRAME_BYTES;
        StateReader in = ChecksummedSections.reader(section);
        position = HistoryPosition.read(in);
        if (overlap(new Span(in.readLong(), in.readLong()), wanted) && passed.isBefore(position)) {
            return codec.read(in);
        }
        var unused = codec.skip(in);
        return List.of();
    }

    /** Checks all of a segment's blocks, and decodes none. */
    static boolean isWhole(Path path, HistorySegment segment) {
        var reader = new SegmentReader(path, segment);
        try {
            while (reader.position.isBefore(segment.end())) {
                var unused = reader.next(segment.end(), HistorySegment.NO_TIMES);
            }
            return true;
        } catch (IOException damage) {
            return false;
        }
    }

    static boolean overlap(Span one, Span other) {
        return one.start() < other.end() && other.start() < one.end();
    }
}

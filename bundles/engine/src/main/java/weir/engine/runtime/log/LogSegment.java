package weir.engine.runtime.log;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.DurableFileOperations;

/**
 * One file of a log, with consecutive entries. Each is a checksummed section that starts with the positions before and after it, so the
 * entries that follow damage can be placed, and the rows that it cost can be counted. Its log guards it.
 *
 * <p>It uses no channel, since an interrupt of one reader would close that for all.
 */
final class LogSegment {
    /** How much is searched at once for the entry that follows damage. */
    private static final int SEARCH_BYTES = 64 << 20;

    private static final int BUFFER_BYTES = 1024;

    private final LogSegmentFolder folder;
    private final Path path;
    private LogPosition start;
    private LogPosition end;
    private @Nullable OpenFile open;
    private long size;

    /** @param next the offset after it */
    record Stored(LogPosition start, LogPosition end, StateReader entry, long next) {}

    private record OpenFile(RandomAccessFile file, InputStream input) {}

    private LogSegment(LogSegmentFolder folder, Path path, LogPosition start, LogPosition end) {
        this.folder = folder;
        this.path = path;
        this.start = start;
        this.end = end;
    }

    static LogSegment create(LogSegmentFolder folder, LogPosition start) throws IOException {
        var segment = new LogSegment(folder, folder.newFile(start.entry()), start, start);
        try {
            segment.open("rw").file.setLength(0);
        } catch (IOException failure) {
            segment.release();
            throw failure;
        }
        segment.size = 0;
        if (segment.isTemporary()) {
            folder.release(segment.path);
        } else {
            DurableFileOperations.syncNames(requireNonNull(segment.path.getParent()));
        }
        return segment;
    }

    /** Reads a file through, to find which entries it holds. Empty if none is whole. */
    static Optional<LogSegment> recover(LogSegmentFolder folder, Path file) throws IOException {
        var segment = new LogSegment(folder, file, LogPosition.START, LogPosition.START);
        Stored entry = segment.read(0);
        if (entry == null) {
            segment.close();
            return Optional.empty();
        }
        segment.start = entry.start;
        for (; entry != null; entry = segment.read(entry.next)) {
            segment.end = entry.end;
        }
        return Optional.of(segment);
    }

    static LogSegment restore(LogSegmentFolder folder, StateReader in) {
        return new LogSegment(folder, folder.find(in.readString()), LogPosition.read(in), LogPosition.read(in));
    }

    /** Writes what finds it again, and none of its entries. */
    void save(StateWriter out) {
        out.writeString(name());
        start.write(out);
        end.write(out);
    }

    String name() {
        return path.getFileName().toString();
    }

    boolean mayExist() {
        return !Files.notExists(path);
    }

    LogPosition start() {
        return start;
    }

    LogPosition end() {
        return end;
    }

    /** If it throws, the entry is not in it, and may be tried again. */
    void append(LogPosition after, Consumer<StateWriter> entry) throws IOException {
        byte[] framed = ChecksummedSections.framed(ChecksummedSections.bytesOf(out -> {
            end.write(out);
            after.write(out);
            entry.accept(out);
        }));
        RandomAccessFile file = open("rw").file;
        file.seek(size);
        file.write(framed);
        size += framed.length;
        end = after;
    }

    /** The first whole entry from an offset on, or null if there is none. */
    @Nullable
    Stored read(long offset) throws IOException {
        OpenFile opened = open("r");
        long at = offset;
        while (at < size) {
            opened.file.seek(at);
            byte[] section = sectionFrom(opened.input, size - at);
            if (section.length >= 2 * LogPosition.STORED_BYTES) {
                StateReader in = ChecksummedSections.reader(section);
                long next = at + section.length + ChecksummedSections.FRAME_BYTES;
                return new Stored(LogPosition.read(in), LogPosition.read(in), in, next);
            }
            opened.file.seek(at);
            at += Math.max(1, ChecksummedSections.nextWhole(opened.input.readNBytes(SEARCH_BYTES)));
        }
        return null;
    }

    /** Empty at damage. */
    private static byte[] sectionFrom(InputStream input, long most) {
        try {
            return ChecksummedSections.read(new DataInputStream(new BufferedInputStream(input, BUFFER_BYTES)), most);
        } catch (IOException damage) {
            return new byte[0];
        }
    }

    private OpenFile open(String mode) throws IOException {
        if (open == null) {
            var file = new RandomAccessFile(path.toFile(), mode);
            open = new OpenFile(file, new FileInputStream(file.getFD()));
            size = file.length();
        }
        return open;
    }

    /** On return, a restart would find its entries, unless it is temporary. */
    void sync() throws IOException {
        if (open != null && !isTemporary()) {
            open.file.getFD().sync();
        }
    }

    /** Closes its file until the next read, unless that could not be opened again. */
    void closeUntilRead() {
        if (!isTemporary()) {
            close();
        }
    }

    void release() {
        close();
        folder.release(path);
    }

    /** Gives up a file that could not be written. It goes at once, since the disk may be full. */
    void delete() {
        release();
        var unused = path.toFile().delete();
    }

    void close() {
        OpenFile closing = open;
        open = null;
        try {
            if (closing != null) {
                closing.file.close();
            }
        } catch (IOException unneeded) {
            // What had to last has been synced.
        }
    }

    private boolean isTemporary() {
        return folder instanceof LogSegmentFolder.Temporary;
    }
}

package weir.engine.runtime.store;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;

/** Numbered entries that outlast a crash, in files that are named for their first. Any thread may call it. */
public final class Journal implements Closeable {
    static final String EXTENT_SUFFIX = ".extent";
    private static final String SUFFIX = ".journal";

    private final CheckpointAttachments attachments;
    private final String name;
    private final Path folder;
    private final Path extentPath;
    private @Nullable RandomAccessFile file;
    private @Nullable RandomAccessFile extentFile;
    private long last;
    private long rows;
    private long synced;
    private boolean closed;

    /** Takes the entries that are whole. */
    @FunctionalInterface
    public interface JournalVisitor {
        /** @param number by counting from the start of its file, where a damaged stretch counts as one entry */
        void take(long number, byte[] entry) throws InterruptedException;
    }

    /** How far a journal reaches: the number of an entry, and how many rows the entries hold up to that. */
    public record JournalEnd(long entry, long rows) {}

    /** @param name of an attachment that is in use */
    public Journal(CheckpointAttachments attachments, String name) {
        this.attachments = attachments;
        this.name = name;
        folder = attachments.pathOf(name);
        extentPath = attachments.pathOf(name + EXTENT_SUFFIX);
    }

    public Path folder() {
        return folder;
    }

    /** Whether anything of it is on disk. */
    public boolean exists() {
        return Files.isDirectory(folder) || Files.exists(extentPath);
    }

    /** Gives all the entries that are whole. */
    public void read(JournalVisitor reader) throws IOException, InterruptedException {
        for (Path segment : Files.isDirectory(folder) ? DurableFiles.list(folder, SUFFIX) : List.<Path>of()) {
            read(segment, reader);
        }
    }

    private static void read(Path segment, JournalVisitor reader) throws IOException, InterruptedException {
        long size = Files.size(segment);
        long number = DurableFiles.numberOf(segment);
        for (long offset = 0; offset < size; number++) {
            try (DataInputStream in = ChecksummedSections.open(segment)) {
                in.skipNBytes(offset);
                for (byte[] entry = next(in, size); entry != null; entry = next(in, size)) {
                    reader.take(number++, entry);
                    offset += entry.length + ChecksummedSections.FRAME_BYTES;
                }
            }
            try (DataInputStream in = ChecksummedSections.open(segment)) {
                in.skipNBytes(offset);
                offset += ChecksummedSections.nextWhole(in.readAllBytes());
            }
        }
    }

    /** How far it reached when it was last synced, if that is known. What is missing before that was not merely torn by a crash. */
    public Optional<JournalEnd> syncedExtent() {
        try (DataInputStream in = ChecksummedSections.open(extentPath)) {
            StateReader extent = ChecksummedSections.reader(ChecksummedSections.read(in, 2 * Long.BYTES));
            return Optional.of(new JournalEnd(extent.readLong(), extent.readLong()));
        } catch (IOException unknown) {
            return Optional.empty();
        }
    }

    /** It must be called before any entry is added. */
    public synchronized void openAfter(JournalEnd end) throws IOException, InterruptedException {
        requireOpen();
        Files.createDirectories(folder);
        last = end.entry;
        rows = end.rows;
        if (extentFile == null) {
            extentFile = new RandomAccessFile(extentPath.toFile(), "rw");
        }
        if (syncedExtent().isEmpty()) {
            writeExtent();
            extentFile.getFD().sync();
        }
        DurableFiles.syncNames(attachments.pathOf(""));
    }

    private void writeExtent() throws IOException {
        RandomAccessFile open = requireNonNull(extentFile);
        open.seek(0);
        open.write(framed(ChecksummedSections.bytesOf(out -> {
            out.writeLong(last);
            out.writeLong(rows);
        })));
    }

    private static byte[] framed(byte[] section) throws IOException {
        var framed = new ByteArrayOutputStream(section.length + ChecksummedSections.FRAME_BYTES);
        ChecksummedSections.write(new DataOutputStream(framed), section);
        return framed.toByteArray();
    }

    public synchronized JournalEnd extent() {
        return new JournalEnd(last, rows);
    }

    private void requireOpen() throws InterruptedException {
        if (closed) {
            throw new InterruptedException("the stream was closed");
        }
    }

    /** If it throws, the entry is not in it, and may be tried again. */
    public synchronized void add(byte[] entry, long itsRows) throws IOException, InterruptedException {
        requireOpen();
        RandomAccessFile open = file;
        if (open == null) {
            open = new RandomAccessFile(
                    DurableFiles.numbered(folder, last + 1, SUFFIX).toFile(), "rw");
            open.setLength(0);
            DurableFiles.syncNames(folder);
            file = open;
        }
        long start = open.getFilePointer();
        try {
            open.write(framed(entry));
        } catch (IOException failure) {
            open.seek(start);
            throw failure;
        }
        last++;
        rows += itsRows;
    }

    /** Waits a moment for a checkpoint that names it, and tells whether there is one. */
    public boolean awaitFindable() throws InterruptedException {
        return attachments.awaitNamed(name);
    }

    /** On return, a restart would find all that has been added. */
    public void sync() throws IOException, InterruptedException {
        while (!awaitFindable()) {
            // Each look asks for a checkpoint.
        }
        flush();
    }

    /** The entries up to a number are in a checkpoint. */
    public synchronized void forget(long number) throws IOException {
        if (extentFile == null) {
            // It is still being read, and its end is not known.
            return;
        }
        endSegment();
        List<Path> segments = DurableFiles.list(folder, SUFFIX);
        for (int index = 0; index < segments.size(); index++) {
            long end = index + 1 < segments.size() ? DurableFiles.numberOf(segments.get(index + 1)) - 1 : last;
            if (end <= number) {
                Files.delete(segments.get(index));
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        try (RandomAccessFile unused = extentFile) {
            endSegment();
        }
    }

    private synchronized void flush() throws IOException {
        if (file != null && synced < last) {
            file.getFD().sync();
            writeExtent();
            synced = last;
        }
    }

    private void endSegment() throws IOException {
        flush();
        RandomAccessFile ended = file;
        file = null;
        if (ended != null) {
            ended.close();
        }
    }

    /** Null at the end, and at damage. */
    private static byte @Nullable [] next(DataInputStream in, long most) {
        try {
            return ChecksummedSections.read(in, most);
        } catch (IOException end) {
            return null;
        }
    }
}

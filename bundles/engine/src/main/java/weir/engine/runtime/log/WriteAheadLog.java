package weir.engine.runtime.log;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.DurableFileOperations;

/**
 * A log whose entries outlast a crash with no checkpoint: each goes straight to a segment, and a restart finds the segments in their folder.
 * A small file beside that holds the end at the last sync, which tells entries that are lost from a write that a crash has torn.
 *
 * <p>It is read, then opened, and then written. Any thread may call it.
 */
public final class WriteAheadLog<T> implements Closeable {
    private final CheckpointAttachedFiles attachments;
    private final String name;
    private final Path folder;
    private final Path extentPath;
    private final Log<T> log;

    /** Keeps the entries that no checkpoint holds yet. */
    private final LogCursor<T> retained;

    private @Nullable RandomAccessFile extentFile;
    private LogPosition synced = LogPosition.START;
    private boolean closed;

    /** @param name of an attachment that is in use */
    public WriteAheadLog(LogCodec<T> codec, CheckpointAttachedFiles attachments, String name) {
        this.attachments = attachments;
        this.name = name;
        folder = attachments.pathOf(name);
        extentPath = attachments.pathOf(name + CheckpointAttachedFiles.EXTENT_SUFFIX);
        log = new Log<>(codec, new LogSegmentFolder.Numbered(folder));
        retained = log.readFrom(LogPosition.START);
    }

    public Path folder() {
        return folder;
    }

    /** Whether anything of it is on disk. */
    public boolean exists() {
        return Files.isDirectory(folder) || Files.exists(extentPath);
    }

    /** What earlier runs wrote after a position. If it throws, it may be tried again. */
    public LogCursor<T> recover(LogPosition start) throws IOException {
        for (Path file : Files.isDirectory(folder)
                ? DurableFileOperations.list(folder, LogSegmentFolder.SUFFIX)
                : List.<Path>of()) {
            log.recover(file);
        }
        log.extendTo(start);
        readExtent().ifPresent(log::extendTo);
        return log.read(start, log.end());
    }

    private Optional<LogPosition> readExtent() {
        try (DataInputStream in = ChecksummedSections.open(extentPath)) {
            return Optional.of(LogPosition.read(
                    ChecksummedSections.reader(ChecksummedSections.read(in, LogPosition.STORED_BYTES))));
        } catch (IOException unknown) {
            return Optional.empty();
        }
    }

    /** Gets ready to add entries after those that were recovered. */
    public synchronized void open() throws IOException, InterruptedException {
        requireOpen();
        Files.createDirectories(folder);
        if (extentFile == null) {
            extentFile = new RandomAccessFile(extentPath.toFile(), "rw");
        }
        synced = log.end();
        if (readExtent().isEmpty()) {
            writeExtent();
            extentFile.getFD().sync();
        }
        DurableFileOperations.syncNames(attachments.pathOf(""));
    }

    private void writeExtent() throws IOException {
        RandomAccessFile file = requireNonNull(extentFile);
        file.seek(0);
        file.write(ChecksummedSections.framed(ChecksummedSections.bytesOf(log.end()::write)));
    }

    private void requireOpen() throws InterruptedException {
        if (closed) {
            throw new InterruptedException("the stream was closed");
        }
    }

    /** Gives the position after the entry. If it throws, the entry is not in the log, and may be tried again. */
    public synchronized LogPosition write(T entry) throws IOException, InterruptedException {
        requireOpen();
        log.write(entry);
        return log.end();
    }

    /** Waits a moment for a checkpoint that names it, and tells whether there is one. */
    public boolean awaitFindable() throws InterruptedException {
        return attachments.awaitNamed(name);
    }

    /** On return, a restart would find all that has been written. */
    public void sync() throws IOException, InterruptedException {
        while (!awaitFindable()) {
            // Each look asks for a checkpoint.
        }
        flush();
    }

    private synchronized void flush() throws IOException {
        if (extentFile != null && synced.isBefore(log.end())) {
            log.sync();
            writeExtent();
            synced = log.end();
        }
    }

    /** Deletes the segments that end by a position, since a checkpoint holds their entries. Before it is opened, it deletes none. */
    public synchronized void trimTo(LogPosition position) throws IOException {
        if (extentFile != null && !closed) {
            flush();
            log.roll();
            retained.skipTo(position);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        try (RandomAccessFile unused = extentFile) {
            flush();
        } finally {
            log.closeFiles();
        }
    }
}

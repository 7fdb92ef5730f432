package weir.files.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Sink;
import weir.api.problem.RunException;
import weir.files.path.FileOffset;
import weir.files.path.FilesBeingRead;
import weir.files.path.PathOptionParser;

/** Writes a file, in the format of its extension. */
public final class FileSink implements Sink {
    private final Endpoint endpoint;
    private final PathOptionParser location;
    private final FileEncoders encoders;
    private final FilesBeingRead reading;
    private @Nullable UncommittedOutputFile pendingFile;
    private Encoder encoder;

    public FileSink(Endpoint endpoint, PathOptionParser location, Schema schema, FilesBeingRead reading) {
        this.reading = reading;
        this.endpoint = endpoint;
        this.location = location;
        encoders = new FileEncoders(
                endpoint,
                endpoint.format(PathOptionParser.contentName(location.text())),
                schema,
                PathOptionParser.isGzipped(location.text()));
        encoder = encoders.atStart(OutputStream.nullOutputStream());
    }

    @Override
    public void check() throws IOException {
        if (reading.has(location.path())) {
            throw new RunException(location.text() + ": a stream or a table reads this file, and the sink "
                    + endpoint.name() + " would replace it; write somewhere that no input's path takes in");
        }
    }

    @Override
    public void open() {
        try {
            claim();
            begin();
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    /** A file that it cannot add to is kept under another name. */
    @Override
    public void reopen() {
        try {
            claim();
            OptionalLong end = Files.isRegularFile(path()) ? found().endOfRows() : OptionalLong.of(0);
            if (end.isEmpty()) {
                moveAside();
            }
            goOnAt(end.orElse(0));
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    /** Takes back what follows the bookmark. */
    @Override
    public int recover(byte[] prepared) {
        try {
            claim();
            FileOffset fileOffset = FileOffset.of(prepared);
            if (isIn(fileOffset)) {
                goOnAt(fileOffset.offset());
            } else if (fileOffset.offset() == 0 && fileOffset.file().isEmpty()) {
                // Format 1 left an older file in place, beside its draft, until the first commit.
                if (UncommittedOutputFile.isLeftBeside(path())) {
                    moveAside();
                }
                begin();
            } else {
                endpoint.warnings()
                        .tell(location.text() + " was moved or changed since " + endpoint.name()
                                + " last wrote to it, so its last rows may come once more");
                reopen();
            }
            return 0;
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public void resume(byte[] prepared) {
        try {
            claim();
            FileOffset fileOffset = FileOffset.of(prepared);
            if (isIn(fileOffset) && (!Files.isRegularFile(path()) || found().endsAt(fileOffset.offset()))) {
                goOnAt(fileOffset.offset());
            } else {
                reopen();
            }
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public void write(Batch rows) {
        try {
            if (endpoint.isLiveSink() && !requireNonNull(pendingFile).isAsItWasLeft()) {
                throw new IOException("it was moved, deleted or cut meanwhile");
            }
            encoder.write(rows);
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public byte[] prepare() {
        try {
            encoder.flush();
            FileOffset end = requireNonNull(pendingFile).prepare();
            return new FileOffset(nameHash(), end.offset(), end.check()).toBytes();
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public void commit(byte[] prepared) {
        try {
            requireNonNull(pendingFile).commit(FileOffset.of(prepared));
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    /** What was committed gets its ending, such as the bracket that closes an array. */
    @Override
    public void close() {
        UncommittedOutputFile open = pendingFile;
        pendingFile = null;
        try (open) {
            if (open != null && open.isCommitted()) {
                encoder.flush();
                boolean isEmpty = open.rollBack() == 0;
                (isEmpty ? encoders.atStart(open) : encoder).finish();
                open.commit(open.prepare());
            }
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    private void claim() throws IOException {
        check();
        UncommittedOutputFile.requireUnlocked(path());
    }

    /** Whether the file is still the one of a bookmark. */
    private boolean isIn(FileOffset fileOffset) throws IOException {
        if (!Files.isRegularFile(path())) {
            return fileOffset.offset() == 0 || Files.exists(path());
        }
        if (fileOffset.offset() > 0) {
            return UncommittedOutputFile.has(path(), fileOffset);
        }
        return !endpoint.isLiveSink() || fileOffset.file().equals(nameHash()) || found().endsAt(0);
    }

    /** A live query writes in place, where a second writer meets its lock. */
    private void begin() throws IOException {
        UncommittedOutputFile.InitialTarget target = endpoint.isDurable()
                ? UncommittedOutputFile.InitialTarget.AGAIN
                : UncommittedOutputFile.InitialTarget.ANEW;
        if (endpoint.isLiveSink()) {
            target = UncommittedOutputFile.InitialTarget.ONWARD;
            UncommittedOutputFile.createIfAbsent(path());
        }
        encoder = encoders.atStart(newPendingFile(target, 0));
    }

    private void goOnAt(long offset) throws IOException {
        if (offset == 0) {
            begin();
            return;
        }
        encoder = encoders.afterRows(newPendingFile(UncommittedOutputFile.InitialTarget.ONWARD, offset));
    }

    private UncommittedOutputFile newPendingFile(UncommittedOutputFile.InitialTarget target, long offset)
            throws IOException {
        var made = new UncommittedOutputFile(path(), encoders.gzipped(), target);
        pendingFile = made;
        if (endpoint.isLiveSink()) {
            lock(made);
        }
        made.cutTo(offset);
        return made;
    }

    /** Without the lock, not even an ending may be written. */
    private void lock(UncommittedOutputFile made) throws IOException {
        try {
            made.lock();
        } catch (IOException taken) {
            pendingFile = null;
            made.close();
            throw taken;
        }
    }

    private void moveAside() throws IOException {
        endpoint.warnings()
                .tell(endpoint.name() + " cannot add to " + location.text()
                        + ", which may have other columns or end within a row, so that is kept as "
                        + found().moveAside());
    }

    private SinkFileAppendCheck found() throws IOException {
        return new SinkFileAppendCheck(path(), encoders);
    }

    private Path path() {
        return location.path().toAbsolutePath();
    }

    /** Tells the start of this file from that of another. */
    private String nameHash() {
        return Integer.toHexString(String.valueOf(path().getFileName()).hashCode());
    }

    private RunException failure(IOException cause) {
        return PathOptionParser.failure(location.text(), "written", cause);
    }
}

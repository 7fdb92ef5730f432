package weir.files.parts;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Sink;
import weir.api.problem.RunException;
import weir.files.path.FilesBeingRead;
import weir.files.path.PathOptionParser;
import weir.files.write.FileEncoders;

/**
 * Writes a folder of files, by {@code partition_by} and {@code roll}. A file that shows is never taken back, so after a crash the folder
 * tells how many commits stand. Its methods are synchronized for the thread that finishes files while no rows come.
 */
public final class FolderSink implements Sink {
    private static final long LOOK_MILLIS = 100;

    private final Endpoint endpoint;
    private final PathOptionParser location;
    private final FilesBeingRead reading;
    private final HivePartitioning partitioning;
    private final RollLimits limits;
    private final FileEncoders encoders;
    private final String extension;
    private @Nullable PartFileFolder folder;
    private @Nullable HiddenPartFiles files;
    private RowsByPartition gathered;

    /** The last commit, or where it began. */
    private FolderCommit committed = start(false);

    private boolean isStored;
    private boolean hasUncommittedRows;

    public FolderSink(Endpoint endpoint, PathOptionParser location, Schema schema, FilesBeingRead reading) {
        this.endpoint = endpoint;
        this.location = location;
        this.reading = reading;
        partitioning = new HivePartitioning(endpoint.options(), schema, endpoint.zone());
        limits = RollLimits.of(endpoint.options(), endpoint.isLiveSink());
        gathered = new RowsByPartition(partitioning);
        String path = location.text().replaceAll("/+$", "");
        String name = PathOptionParser.contentName(path).toLowerCase(Locale.ROOT);
        Format format = endpoint.format(name);
        encoders = new FileEncoders(endpoint, format, partitioning.fileColumns(), PathOptionParser.isGzipped(path));
        extension = Stream.concat(
                                format.extensions().stream().filter(each -> name.endsWith("." + each)),
                                format.extensions().stream())
                        .findFirst()
                        .orElse(format.describe().name())
                + (encoders.gzipped() ? ".gz" : "");
    }

    private static FolderCommit start(boolean replaces) {
        return new FolderCommit(
                new FolderCommit.Position(UUID.randomUUID().toString(), 0), replaces, 1, new byte[0], List.of());
    }

    @Override
    public void check() throws IOException {
        Path next = root().resolve(partitioning.exampleFolder() + PartFileFolder.nameOf(0, extension));
        for (Path file : Stream.concat(Stream.of(next), PartFileFolder.partsIn(root()).stream())
                .toList()) {
            if (reading.has(file)) {
                throw new RunException(location.text() + ": a stream or a table reads files that the sink "
                        + endpoint.name() + " writes in this folder; write somewhere that no input's path takes in");
            }
        }
    }

    @Override
    public synchronized void open() {
        FolderCommit first = start(!endpoint.isLiveSink());
        begin(first, claim());
    }

    @Override
    public synchronized void reopen() {
        begin(start(false), claim());
    }

    @Override
    public synchronized int recover(byte[] prepared) {
        FolderCommit mark = FolderCommit.of(prepared);
        Optional<FolderCommit> last = claim();
        FolderCommit.Position from = mark.position();
        Optional<FolderCommit> own =
                last.filter(found -> found.position().writer().equals(from.writer())
                        && found.position().commits() >= from.commits());
        if (own.isEmpty() && from.commits() > 0) {
            endpoint.warnings()
                    .tell(location.text() + " was moved or changed since " + endpoint.name()
                            + " last wrote to it, so its last rows may come once more");
        }
        begin(own.map(FolderCommit::withEarlierFilesRemoved).orElse(mark), last);
        return (int) (committed.position().commits() - from.commits());
    }

    /** Whatever the folder has counted since is another run's, so it goes on as a new writer. */
    @Override
    public synchronized void resume(byte[] prepared) {
        reopen();
    }

    private Optional<FolderCommit> claim() {
        try {
            check();
            folder = new PartFileFolder(root());
            return folder.finishAll();
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    /** @param last the folder's, whose numbers are not used again even if their files have been taken away */
    private void begin(FolderCommit from, Optional<FolderCommit> last) {
        PartFileFolder open = requireNonNull(folder);
        long next = from.replaces()
                ? 1
                : Math.max(
                        open.lastNumber() + 1,
                        last.map(FolderCommit::nextNumber).orElse(from.nextNumber()));
        committed = from;
        files = new HiddenPartFiles(open, encoders, extension, limits, next);
        if (limits.millis() != RollLimits.NO_LIMIT) {
            var timer = new Thread(this::finishFilesInTime, "weir-roll-" + endpoint.name());
            timer.setDaemon(true);
            timer.start();
        }
    }

    @Override
    public synchronized void write(Batch rows) {
        try {
            gathered.add(rows);
        } finally {
            hasUncommittedRows |= !gathered.isEmpty();
        }
        if (gathered.isFull()) {
            writeGathered();
        }
    }

    private void writeGathered() {
        RowsByPartition rows = gathered;
        gathered = new RowsByPartition(partitioning);
        try {
            if (!rows.isEmpty() && !requireNonNull(folder).isThere()) {
                throw new IOException("it was moved or deleted meanwhile");
            }
            rows.writeTo(requireNonNull(files), now());
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public synchronized byte[] prepare() {
        writeGathered();
        try {
            requireNonNull(files).sync();
        } catch (IOException cause) {
            throw failure(cause);
        }
        FolderCommit.Position next = nextPosition();
        return new FolderCommit(next, committed.replaces() && next.commits() == 0, 1, new byte[0], List.of()).toBytes();
    }

    private FolderCommit.Position nextPosition() {
        FolderCommit.Position last = committed.position();
        return new FolderCommit.Position(last.writer(), last.commits() + (hasUncommittedRows ? 1 : 0));
    }

    @Override
    public synchronized void commit(byte[] prepared) {
        HiddenPartFiles hidden = requireNonNull(files);
        try {
            if (hasUncommittedRows || (committed.replaces() && !isStored)) {
                var next = new FolderCommit(
                        nextPosition(), committed.replaces(), hidden.nextNumber(), encoders.ending(), hidden.stored());
                requireNonNull(folder).store(next);
                committed = next;
                isStored = true;
                hasUncommittedRows = false;
            }
            finishDue(hidden);
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    private void finishDue(HiddenPartFiles hidden) throws IOException {
        if (hidden.finishDue(committed, now())) {
            committed = committed.withEarlierFilesRemoved();
        }
    }

    /** Rows that wait for their commit are left to that. */
    private synchronized void finishFilesInTime() {
        for (HiddenPartFiles hidden = files; hidden != null; hidden = files) {
            try {
                if (!hasUncommittedRows && hidden.hasOneOverAge(now())) {
                    finishDue(hidden);
                }
            } catch (IOException cause) {
                endpoint.warnings()
                        .warn(
                                "files that " + endpoint.name() + " cannot finish",
                                String.valueOf(failure(cause).getMessage()));
            }
            try {
                wait(LOOK_MILLIS);
            } catch (InterruptedException stopped) {
                return;
            }
        }
    }

    /** The files with what was committed get their names. */
    @Override
    public synchronized void close() {
        PartFileFolder open = folder;
        folder = null;
        files = null;
        notifyAll();
        try (open) {
            if (open != null && open.isThere()) {
                var unused = open.finishAll();
                if (isStored && !endpoint.isDurable() && !endpoint.isLiveSink()) {
                    open.forgetCommit();
                }
            }
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    /** In milliseconds. A file's age does not change when the clock is set. */
    private static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    private Path root() {
        return location.path().toAbsolutePath();
    }

    private RunException failure(IOException cause) {
        return PathOptionParser.failure(location.text(), "written", cause);
    }
}

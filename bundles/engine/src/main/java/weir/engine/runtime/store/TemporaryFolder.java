package weir.engine.runtime.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A folder that is deleted when it is closed. It holds a lock meanwhile, so if its process is killed, the next that is made beside it can
 * tell, and deletes it.
 */
public final class TemporaryFolder implements AutoCloseable {
    private static final String PREFIX = "weir-state-";
    private static final String LOCK = "lock";

    /** Opening a lock's file a second time would release it, so a process must know its own folders by their names. */
    private static final String OWN_PREFIX = PREFIX + ProcessHandle.current().pid() + "-"
            + ProcessHandle.current()
                    .info()
                    .startInstant()
                    .orElse(Instant.EPOCH)
                    .toEpochMilli() + "-";

    private final Path path;
    private final RandomAccessFile lock;

    public TemporaryFolder(Path parent) throws IOException {
        path = Files.createTempDirectory(parent, OWN_PREFIX).toAbsolutePath();
        try {
            lock = new RandomAccessFile(path.resolve(LOCK).toFile(), "rw");
        } catch (IOException failure) {
            delete(path);
            throw failure;
        }
        try {
            // The length tells others that the lock has been taken.
            lock.setLength(lock.getChannel().tryLock() == null ? 0 : 1);
            deleteAbandoned(parent);
        } catch (IOException failure) {
            close();
            throw failure;
        }
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException unneeded) {
            // The lock ends with the process.
        }
        delete(path);
    }

    private void deleteAbandoned(Path parent) throws IOException {
        try (DirectoryStream<Path> others = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path other : others) {
                if (!other.getFileName().toString().startsWith(OWN_PREFIX) && isAbandoned(other)) {
                    delete(other);
                }
            }
        }
    }

    private boolean isAbandoned(Path other) {
        try {
            if (!Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
                    || !Files.getOwner(other).equals(Files.getOwner(path))) {
                return false;
            }
            try (var theirs = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
                return theirs.size() > 0 && theirs.tryLock() != null;
            }
        } catch (IOException | OverlappingFileLockException inUseOrGone) {
            return false;
        }
    }

    /** Deletes a file, or a folder with all in it, as far as it can. What is left goes at a later try. */
    static void delete(Path path) {
        try (Stream<Path> files = Files.walk(path)) {
            files.sorted(Comparator.comparing((Path file) -> file.equals(path))
                            .thenComparing(file -> file.endsWith(LOCK))
                            .thenComparing(Comparator.reverseOrder()))
                    .forEach(file -> file.toFile().delete());
        } catch (IOException | UncheckedIOException gone) {
            // Another has deleted it.
        }
    }
}

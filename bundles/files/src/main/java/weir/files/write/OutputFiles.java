package weir.files.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;

/** Locks a sink's files, and makes their names durable. */
public final class OutputFiles {
    private OutputFiles() {}

    /**
     * Keeps other sinks out until the file is closed, those of other processes too. The locked byte lies beyond any content, since on
     * Windows a lock keeps readers out.
     *
     * @return false if another has it
     */
    public static boolean tryLock(RandomAccessFile file) {
        try {
            return file.getChannel().tryLock(Long.MAX_VALUE - 1, 1, false) != null;
        } catch (OverlappingFileLockException inThisProcess) {
            return false;
        } catch (IOException hasNoLocks) {
            return true;
        }
    }

    /** Has it outlast a crash that a file was made, renamed or removed. */
    public static void syncName(Path file) {
        try (var folder = FileChannel.open(requireNonNull(file.getParent()))) {
            folder.force(true);
        } catch (IOException unsupported) {
            // Windows cannot open a folder, and keeps its names in a log of its own.
        }
    }
}

package weir.engine.runtime.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import weir.api.problem.RunException;

/** The data folder of a session, which it has to itself. Any thread may call it. */
public final class SessionDataFolder implements Closeable {
    private final Path folder;
    private final FileChannel lock;
    private final CheckpointFiles checkpoints;
    private final CheckpointRequests requests = new CheckpointRequests();
    private final CheckpointAttachedFiles attachments;
    private final StateFiles stateFiles;
    private volatile String trouble = "";
    private volatile boolean closing;

    private final Runnable onClose;

    private SessionDataFolder(Path folder, Runnable onClose) throws IOException {
        this.onClose = onClose;
        this.folder = folder;
        Path own = DurableFileOperations.privateFolder(folder.resolve("checkpoints"));
        checkpoints = new CheckpointFiles(own);
        stateFiles = StateFiles.durable(own.resolve("state"));
        attachments = new CheckpointAttachedFiles(Files.createDirectories(own.resolve("attachments")), requests);
        lock = FileChannel.open(own.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    /**
     * @param held the folders that this engine has. Opening a lock's file a second time would release it
     * @throws RunException if it cannot be written, or another has it
     */
    public static SessionDataFolder open(Path named, Set<Path> held) {
        Path folder = named.toAbsolutePath().normalize();
        if (!held.add(folder)) {
            throw inUse(named);
        }
        try {
            var dataFolder = new SessionDataFolder(folder, () -> held.remove(folder));
            if (!dataFolder.takeLock()) {
                dataFolder.close();
                throw inUse(named);
            }
            return dataFolder;
        } catch (IOException failure) {
            held.remove(folder);
            throw new RunException(
                    named + " cannot be the data folder (" + failure + "); name a folder that you may write to",
                    failure);
        }
    }

    private static RunException inUse(Path folder) {
        return new RunException("another Weir is using " + folder + "; stop that one, or name another folder");
    }

    public Path folder() {
        return folder;
    }

    public CheckpointFiles checkpoints() {
        return checkpoints;
    }

    public CheckpointRequests requests() {
        return requests;
    }

    public StateFiles stateFiles() {
        return stateFiles;
    }

    public CheckpointAttachedFiles attachments() {
        return attachments;
    }

    /** Why no checkpoint can be written, or else the empty text. */
    public String trouble() {
        return trouble;
    }

    public void setTrouble(String why) {
        trouble = why;
    }

    /** The last checkpoint is coming. */
    public void beginToClose() {
        closing = true;
    }

    /** Whether what is unread now is in the last checkpoint. */
    public boolean isClosing() {
        return closing;
    }

    /** Whether nothing may be read for now, since no checkpoint would hold it. */
    public boolean holdsIntake() {
        return closing || !trouble.isEmpty();
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException unneeded) {
            // The lock ends with the process.
        } finally {
            onClose.run();
        }
    }

    private boolean takeLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException inThisProcess) {
            return false;
        }
    }
}

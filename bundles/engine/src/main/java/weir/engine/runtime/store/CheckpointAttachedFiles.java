package weir.engine.runtime.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The files that checkpoints name and do not hold. Each lasts while it is in use, or one of the last two checkpoints names it. */
public final class CheckpointAttachedFiles {
    /** A file whose name is an attachment's with this added belongs to that attachment. */
    public static final String EXTENT_SUFFIX = ".extent";

    private static final long PATIENCE_MILLIS = 200;

    private final Path folder;
    private final CheckpointRequests requests;
    private final Set<String> inUse = ConcurrentHashMap.newKeySet();
    private Set<String> named = Set.of();

    CheckpointAttachedFiles(Path folder, CheckpointRequests requests) {
        this.folder = folder;
        this.requests = requests;
    }

    /** Keeps an attachment until it is released. */
    public void use(String name) {
        inUse.add(name);
    }

    public void release(String name) {
        inUse.remove(name);
    }

    /** Takes the names in a checkpoint that is now durable, and deletes what nobody needs. */
    public void keep(Set<String> names) throws IOException {
        Set<String> before;
        synchronized (this) {
            before = named;
            named = names;
            notifyAll();
        }
        for (Path attachment : DurableFileOperations.list(folder, "")) {
            String name = attachment.getFileName().toString().replace(EXTENT_SUFFIX, "");
            if (!inUse.contains(name) && !names.contains(name) && !before.contains(name)) {
                for (Path file :
                        Files.isDirectory(attachment) ? DurableFileOperations.list(attachment, "") : List.<Path>of()) {
                    Files.delete(file);
                }
                Files.deleteIfExists(attachment);
            }
        }
    }

    /** Waits a moment until a restart would find an attachment, and tells whether it would. */
    public synchronized boolean awaitNamed(String name) throws InterruptedException {
        if (!named.contains(name)) {
            if (!inUse.contains(name)) {
                throw new InterruptedException("the stream was closed");
            }
            requests.raise(CheckpointRequests.Urgency.NOW);
            TimeUnit.MILLISECONDS.timedWait(this, PATIENCE_MILLIS);
        }
        return named.contains(name);
    }

    public Path pathOf(String name) {
        return folder.resolve(name);
    }

    public void requestCheckpoint() {
        requests.raise(CheckpointRequests.Urgency.NOW);
    }
}

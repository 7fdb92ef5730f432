package weir.engine.runtime.store;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The files that checkpoints name and do not hold. Each lasts while it is in use, or one of the last two checkpoints names it. */
public final class CheckpointAttachments implements SpillStorage {
    private static final long PATIENCE_MILLIS = 200;

    private final Path folder;
    private final CheckpointRequests requests;
    private final Set<String> inUse = ConcurrentHashMap.newKeySet();
    private Set<String> named = Set.of();

    CheckpointAttachments(Path folder, CheckpointRequests requests) {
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

    @Override
    public SpilledBytes put(byte[] bytes, long rows) throws IOException {
        SpilledBytes chunk = find(UUID.randomUUID() + "." + rows + ".backlog");
        Path path = pathOf(chunk.name());
        try (var file = new FileOutputStream(path.toFile())) {
            ChecksummedSections.write(new DataOutputStream(file), bytes);
            file.getFD().sync();
        } catch (IOException failure) {
            chunk.release();
            Files.deleteIfExists(path);
            throw failure;
        }
        DurableFiles.syncNames(folder);
        return chunk;
    }

    @Override
    public SpilledBytes find(String name) {
        use(name);
        return new AttachedFile(name);
    }

    /** Takes the names in a checkpoint that is now durable, and deletes what nobody needs. */
    public void keep(Set<String> names) throws IOException {
        Set<String> before;
        synchronized (this) {
            before = named;
            named = names;
            notifyAll();
        }
        for (Path attachment : DurableFiles.list(folder, "")) {
            String name = attachment.getFileName().toString().replace(Journal.EXTENT_SUFFIX, "");
            if (!inUse.contains(name) && !names.contains(name) && !before.contains(name)) {
                for (Path file : Files.isDirectory(attachment) ? DurableFiles.list(attachment, "") : List.<Path>of()) {
                    Files.delete(file);
                }
                Files.delete(attachment);
            }
        }
    }

    /** Waits a moment until a restart would find an attachment, and tells whether it would. */
    synchronized boolean awaitNamed(String name) throws InterruptedException {
        if (!named.contains(name)) {
            if (!inUse.contains(name)) {
                throw new InterruptedException("the stream was closed");
            }
            requests.raise(CheckpointRequests.Urgency.NOW);
            TimeUnit.MILLISECONDS.timedWait(this, PATIENCE_MILLIS);
        }
        return named.contains(name);
    }

    Path pathOf(String name) {
        return folder.resolve(name);
    }

    private final class AttachedFile implements SpilledBytes {
        private final String name;

        AttachedFile(String name) {
            this.name = name;
        }

        @Override
        public String name() {
            return name;
        }

        /** It is in the name, since it is wanted when the file is lost. Format 1 does not have it, so there a chunk counts as one row. */
        @Override
        public long rows() {
            String[] parts = name.split("\\.", -1);
            return parts.length == 3 ? Long.parseLong(parts[1]) : 1;
        }

        @Override
        public byte[] read() throws IOException {
            try (DataInputStream in = ChecksummedSections.open(pathOf(name))) {
                return ChecksummedSections.read(in, Files.size(pathOf(name)));
            }
        }

        @Override
        public void release() {
            CheckpointAttachments.this.release(name);
        }
    }
}

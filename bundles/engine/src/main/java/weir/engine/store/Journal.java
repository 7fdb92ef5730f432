package weir.engine.store;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbered entries that outlast a crash, in files that are named for their first. Any thread may call it. */
public final class Journal implements Closeable {
    private static final String SUFFIX = ".journal";

    private final Attachments attachments;
    private final String name;
    private final Path folder;
    private @Nullable RandomAccessFile file;
    private long last;
    private long synced;
    private boolean closed;

    /** Takes the entries of an earlier run. */
    @FunctionalInterface
    public interface Reader {
        /** Numbers that are skipped are those of entries that were lost. */
        void take(long number, byte[] entry) throws InterruptedException;
    }

    /** @param name of an attachment that is in use */
    public Journal(Attachments attachments, String name) {
        this.attachments = attachments;
        this.name = name;
        folder = attachments.pathOf(name);
    }

    public Path folder() {
        return folder;
    }

    /**
     * Gives the entries after a number. It must be called before any is added.
     *
     * @return whether there has been an earlier run
     */
    public boolean open(long after, Reader reader) throws IOException, InterruptedException {
        boolean existed = Files.isDirectory(folder);
        Files.createDirectories(folder);
        Disk.syncNames(attachments.pathOf(""));
        long reached = after;
        for (Path segment : Disk.list(folder, SUFFIX)) {
            long size = Files.size(segment);
            long number = Disk.numberOf(segment);
            try (DataInputStream in = Sections.open(segment)) {
                for (byte[] entry = next(in, size); entry != null; entry = next(in, size), number++) {
                    if (number > reached) {
                        reader.take(number, entry);
                        reached = number;
                    }
                }
            }
        }
        synchronized (this) {
            last = reached;
        }
        return existed;
    }

    /** Gives the entry's number. If it throws, it may be tried again. */
    public synchronized long add(byte[] entry) throws IOException, InterruptedException {
        if (closed) {
            throw new InterruptedException("the stream was closed");
        }
        RandomAccessFile open = file;
        if (open == null) {
            open = new RandomAccessFile(Disk.numbered(folder, last + 1, SUFFIX).toFile(), "rw");
            open.setLength(0);
            Disk.syncNames(folder);
            file = open;
        }
        var framed = new ByteArrayOutputStream(entry.length + 2 * Integer.BYTES);
        Sections.write(new DataOutputStream(framed), entry);
        long start = open.getFilePointer();
        try {
            open.write(framed.toByteArray());
        } catch (IOException failure) {
            open.seek(start);
            throw failure;
        }
        return ++last;
    }

    /** On return, a restart would find all that has been added. */
    public void sync() throws IOException, InterruptedException {
        attachments.awaitNamed(name);
        flush();
    }

    /** The entries up to a number are in a checkpoint. */
    public synchronized void forget(long number) throws IOException {
        endSegment();
        List<Path> segments = Disk.list(folder, SUFFIX);
        for (int index = 0; index < segments.size(); index++) {
            long end = index + 1 < segments.size() ? Disk.numberOf(segments.get(index + 1)) - 1 : last;
            // Until it has been opened, the end of the last is not known.
            if (end <= number && (last > 0 || index + 1 < segments.size())) {
                Files.delete(segments.get(index));
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        endSegment();
    }

    private synchronized void flush() throws IOException {
        if (file != null && synced < last) {
            file.getFD().sync();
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

    /** Null at the end, which a crash may have torn. */
    private static byte @Nullable [] next(DataInputStream in, long most) {
        try {
            return Sections.read(in, most);
        } catch (IOException end) {
            return null;
        }
    }
}

package weir.files;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a file that is being written. They go to a hidden file beside it, which takes its place at the first
 * commit, so a query that fails leaves the old file as it was. A device or a named pipe is written directly.
 *
 * <p>It uses no channel, since the interrupt that stops a query would close that before the file is ended.
 */
final class Draft extends OutputStream {
    private static final int BUFFER = 64 << 10;

    private final Path target;
    private final Path hidden;
    private final boolean gzipped;
    private final @Nullable RandomAccessFile file;
    private final FileOutputStream out;
    private @Nullable GZIPOutputStream member;
    private long length;
    private long committed = -1;

    /** @param goesOn whether to write at the end of the file itself, all of which counts as committed */
    Draft(Path path, boolean gzipped, boolean goesOn) throws IOException {
        this.gzipped = gzipped;
        if (Files.isDirectory(path)) {
            throw new IOException("it is a folder; name a file in it");
        }
        boolean replaces = Files.isRegularFile(path);
        boolean isDevice = !replaces && Files.exists(path);
        target = replaces ? path.toRealPath() : path;
        hidden = replaces && goesOn ? target : target.resolveSibling(".weir-" + UUID.randomUUID() + ".part");
        if (replaces && !Files.isWritable(target)) {
            throw new AccessDeniedException(path.toString());
        }
        if (!isDevice && !isInPlace()) {
            createHidden(replaces);
        }
        file = isDevice ? null : new RandomAccessFile(hidden.toFile(), "rw");
        out = file == null ? new FileOutputStream(target.toFile(), true) : new FileOutputStream(file.getFD());
        if (file != null && isInPlace()) {
            committed = file.length();
            file.seek(committed);
        }
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (gzipped && member == null) {
            member = new GZIPOutputStream(new KeptOpen(out), BUFFER);
        }
        (member == null ? out : member).write(bytes, offset, length);
        this.length += length;
    }

    /** Makes the bytes so far durable, and whole: an archive's member ends here. */
    Bookmark prepare() throws IOException {
        endMember();
        if (file != null) {
            file.getFD().sync();
        }
        return new Bookmark(hidden.toString(), file == null ? length : file.length());
    }

    /** Takes this draft's bookmark, or that of one which an earlier run left behind. */
    void commit(Bookmark prepared) throws IOException {
        Path written = Path.of(prepared.file());
        if (!written.equals(target) && Files.exists(written)) {
            Files.move(written, target, StandardCopyOption.ATOMIC_MOVE);
        }
        if (written.equals(hidden)) {
            committed = Math.max(committed, prepared.offset());
        }
    }

    boolean isCommitted() {
        return committed >= 0;
    }

    /** Gives up what follows the last commit, and gives the length that is left. */
    long rollBack() throws IOException {
        endMember();
        if (file != null) {
            file.setLength(committed);
        }
        return committed;
    }

    @Override
    public void close() throws IOException {
        try (file;
                out) {
            endMember();
        } finally {
            if (!isInPlace()) {
                Files.deleteIfExists(hidden);
            }
        }
    }

    private boolean isInPlace() {
        return hidden.equals(target);
    }

    /** A file that only its owner may read stays so. */
    private void createHidden(boolean replaces) throws IOException {
        Path folder = requireNonNull(hidden.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Files.createFile(hidden);
        if (replaces && Files.getFileStore(hidden).supportsFileAttributeView(PosixFileAttributeView.class)) {
            Files.setPosixFilePermissions(hidden, Files.getPosixFilePermissions(target));
        }
    }

    private void endMember() throws IOException {
        GZIPOutputStream open = member;
        member = null;
        if (open != null) {
            open.close();
        }
    }

    private static final class KeptOpen extends FilterOutputStream {
        KeptOpen(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() {}
    }
}

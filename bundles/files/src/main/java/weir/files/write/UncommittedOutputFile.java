package weir.files.write;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import weir.files.path.FileOffset;

/**
 * The bytes of a file that is being written. They go to a hidden file beside it, which takes its place at the first
 * commit, so a query that fails leaves the old file as it was. A device or a named pipe is written directly.
 *
 * <p>It writes through no channel, since the interrupt that stops a query would close that before the file is ended.
 */
final class UncommittedOutputFile extends OutputStream {
    private static final int BUFFER = 64 << 10;
    private static final int CHECKED_BYTES = 1024;

    private final Path target;
    private final Path hidden;
    private final boolean gzipped;
    private final @Nullable RandomAccessFile file;
    private final FileOutputStream out;
    private final @Nullable Object key;
    private @Nullable GZIPOutputStream member;
    private long length;
    private long committed = -1;

    /** Where its bytes go first. */
    enum InitialTarget {
        /** To a hidden file of its own. */
        ANEW,
        /** To the hidden file that an earlier run may have left behind, emptied. */
        AGAIN,
        /** To the end of the file itself, all of which counts as committed. */
        ONWARD
    }

    UncommittedOutputFile(Path path, boolean gzipped, InitialTarget initialTarget) throws IOException {
        this.gzipped = gzipped;
        if (Files.isDirectory(path)) {
            throw new IOException("it is a folder; name a file in it");
        }
        boolean replaces = Files.isRegularFile(path);
        boolean isDevice = !replaces && Files.exists(path);
        target = replaces ? path.toRealPath() : path;
        Path usual = usualBeside(target);
        hidden = replaces && initialTarget == InitialTarget.ONWARD
                ? target
                : initialTarget == InitialTarget.AGAIN ? usual : hiddenBeside(target, UUID.randomUUID());
        if (isInPlace()) {
            // A crash may have left it behind.
            var unused = usual.toFile().delete();
        }
        if (replaces && !Files.isWritable(target)) {
            throw new AccessDeniedException(path.toString());
        }
        if (!isDevice && !isInPlace()) {
            createHidden(replaces);
        }
        file = isDevice ? null : new RandomAccessFile(hidden.toFile(), "rw");
        out = file == null ? new FileOutputStream(target.toFile(), true) : new FileOutputStream(file.getFD());
        key = file == null ? null : keyOf(hidden);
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
    FileOffset prepare() throws IOException {
        endMember();
        if (file != null) {
            file.getFD().sync();
        }
        return file == null
                ? new FileOffset("", length, 0)
                : new FileOffset("", file.length(), checkBefore(file, file.length()));
    }

    void commit(FileOffset prepared) throws IOException {
        if (file != null && !isCommitted() && !isInPlace()) {
            Files.move(hidden, target, StandardCopyOption.ATOMIC_MOVE);
            OutputFiles.syncName(target);
        }
        committed = Math.max(committed, prepared.offset());
    }

    /** Whether a file still has the bytes before a bookmark. */
    static boolean has(Path path, FileOffset fileOffset) throws IOException {
        try (var file = new RandomAccessFile(path.toFile(), "r")) {
            return file.length() >= fileOffset.offset() && checkBefore(file, fileOffset.offset()) == fileOffset.check();
        }
    }

    /** Gives up what follows an offset, if it writes in place. */
    void cutTo(long offset) throws IOException {
        if (file != null && isInPlace()) {
            file.setLength(offset);
            file.seek(offset);
            committed = offset;
        }
    }

    /** False if another program has moved, deleted or cut the file that it writes in place. */
    boolean isAsItWasLeft() throws IOException {
        return file == null
                || (Files.exists(target) && Objects.equals(key, keyOf(target)) && file.length() >= committed);
    }

    private static @Nullable Object keyOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    static void createIfAbsent(Path path) throws IOException {
        if (!Files.exists(path)) {
            createFolderOf(path);
            new FileOutputStream(path.toFile(), true).close();
            OutputFiles.syncName(path);
        }
    }

    /** Keeps other sinks out until it is closed, those of other processes too. */
    void lock() throws IOException {
        if (file != null) {
            lock(file);
        }
    }

    static void requireUnlocked(Path path) throws IOException {
        if (Files.isRegularFile(path) && Files.isWritable(path)) {
            try (var file = new RandomAccessFile(path.toFile(), "rw")) {
                lock(file);
            }
        }
    }

    private static void lock(RandomAccessFile file) throws IOException {
        if (!OutputFiles.tryLock(file)) {
            throw new IOException("a live query is writing to it; stop that one, or use another file");
        }
    }

    /** It leaves the file at that place. */
    private static int checkBefore(RandomAccessFile file, long offset) throws IOException {
        var last = new byte[(int) Math.min(CHECKED_BYTES, offset)];
        file.seek(offset - last.length);
        file.readFully(last);
        return Arrays.hashCode(last);
    }

    boolean isCommitted() {
        return committed >= 0;
    }

    /** Gives up what follows the last commit, and gives the length that is left. */
    long rollBack() throws IOException {
        endMember();
        if (file != null) {
            committed = Math.min(committed, file.length());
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

    /** Whether a crash has left a hidden file beside one that is there. */
    static boolean isLeftBeside(Path file) throws IOException {
        return Files.exists(usualBeside(file.toRealPath()));
    }

    private static Path usualBeside(Path file) {
        return hiddenBeside(
                file, UUID.nameUUIDFromBytes(String.valueOf(file.getFileName()).getBytes(StandardCharsets.UTF_8)));
    }

    private static Path hiddenBeside(Path file, UUID name) {
        return file.resolveSibling(".weir-" + name + ".part");
    }

    private boolean isInPlace() {
        return hidden.equals(target);
    }

    /** A file that only its owner may read stays so. */
    private void createHidden(boolean replaces) throws IOException {
        createFolderOf(hidden);
        Files.deleteIfExists(hidden);
        Files.createFile(hidden);
        if (replaces && Files.getFileStore(hidden).supportsFileAttributeView(PosixFileAttributeView.class)) {
            Files.setPosixFilePermissions(hidden, Files.getPosixFilePermissions(target));
        }
    }

    private static void createFolderOf(Path file) throws IOException {
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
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

package weir.files.parts;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weir.files.write.OutputFiles;

/**
 * A sink's folder, locked against other sinks. Rows gather in hidden files at its top, and a {@link FolderCommit} beside them says how
 * much of each is final. Each step may be repeated after a crash, so whoever opens the folder next finishes those files.
 */
final class PartFileFolder implements Closeable {
    private static final Pattern PART = Pattern.compile("part-(\\d{8,18})\\.\\w+(\\.gz)?");
    private static final Pattern HIDDEN = Pattern.compile("\\.weir-rows-[-0-9a-f]+\\.part");
    private static final String COMMIT = ".weir-commit";
    private static final String LOCK = ".weir-lock";

    private final Path root;
    private final RandomAccessFile lock;

    PartFileFolder(Path root) throws IOException {
        this.root = root;
        if (!Files.isDirectory(root)) {
            if (Files.exists(root)) {
                throw new IOException("it is a file, and partition_by and roll write a folder; name another");
            }
            Files.createDirectories(root);
            OutputFiles.syncName(root);
        }
        lock = new RandomAccessFile(root.resolve(LOCK).toFile(), "rw");
        if (!OutputFiles.tryLock(lock) || !isThere()) {
            lock.close();
            throw new IOException("another query is writing to it; stop that one, or use another folder");
        }
    }

    static String nameOf(long number, String extension) {
        return String.format(Locale.ROOT, "part-%08d.%s", number, extension);
    }

    static String newHiddenName() {
        return ".weir-rows-" + UUID.randomUUID() + ".part";
    }

    /** The files that a sink has named, in a folder and its partitions. */
    static List<Path> partsIn(Path folder) {
        var parts = new ArrayList<Path>();
        for (Path entry : entriesOf(folder)) {
            String name = String.valueOf(entry.getFileName());
            if (name.contains("=") && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                parts.addAll(partsIn(entry));
            } else if (PART.matcher(name).matches()) {
                parts.add(entry);
            }
        }
        return parts;
    }

    private static List<Path> entriesOf(Path folder) {
        return Stream.ofNullable(folder.toFile().listFiles())
                .flatMap(Stream::of)
                .map(File::toPath)
                .toList();
    }

    /** The highest among the names of its files, or 0. */
    long lastNumber() {
        return partsIn(root).stream()
                .map(file -> PART.matcher(String.valueOf(file.getFileName())))
                .filter(Matcher::matches)
                .mapToLong(name -> Long.parseLong(name.group(1)))
                .max()
                .orElse(0);
    }

    Path resolve(String hiddenName) {
        return root.resolve(hiddenName);
    }

    /** Whether another program has left it in place. */
    boolean isThere() {
        return Files.exists(root.resolve(LOCK));
    }

    void store(FolderCommit commit) throws IOException {
        Path draft = root.resolve(COMMIT + ".part");
        try (var out = new FileOutputStream(draft.toFile())) {
            out.write(commit.toBytes());
            out.getFD().sync();
        }
        Files.move(draft, root.resolve(COMMIT), StandardCopyOption.ATOMIC_MOVE);
        OutputFiles.syncName(draft);
    }

    /** Names all the files of the last commit, which it gives, and removes whatever was written after that. */
    Optional<FolderCommit> finishAll() throws IOException {
        Optional<FolderCommit> last = lastCommit();
        if (last.isPresent()) {
            finish(last.get(), last.get().files());
        }
        for (Path entry : entriesOf(root)) {
            if (HIDDEN.matcher(String.valueOf(entry.getFileName())).matches()) {
                Files.delete(entry);
            }
        }
        return last;
    }

    private Optional<FolderCommit> lastCommit() throws IOException {
        Path file = root.resolve(COMMIT);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try (var in = new FileInputStream(file.toFile())) {
            return Optional.of(FolderCommit.of(in.readAllBytes()));
        } catch (RuntimeException damaged) {
            throw new IOException(
                    COMMIT + " in it is damaged; save the rows of the hidden files beside that, and remove it",
                    damaged);
        }
    }

    /** Gives some files of the stored commit their endings and their names. */
    void finish(FolderCommit stored, List<FolderCommit.HiddenFile> files) throws IOException {
        if (stored.replaces()) {
            removeParts();
            store(stored.withEarlierFilesRemoved());
        }
        for (FolderCommit.HiddenFile file : files) {
            Path hidden = root.resolve(file.hiddenName());
            if (Files.exists(hidden)) {
                try (var out = new RandomAccessFile(hidden.toFile(), "rw")) {
                    if (out.length() < file.length()) {
                        throw new IOException(file.hiddenName() + " in it was cut; save its rows, and remove it");
                    }
                    out.setLength(file.length());
                    out.seek(file.length());
                    out.write(stored.ending());
                    out.getFD().sync();
                }
                Path target = root.resolve(file.name());
                createFolder(requireNonNull(target.getParent()));
                OutputFiles.syncName(Files.move(hidden, target));
            }
        }
    }

    private static void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolder(requireNonNull(folder.getParent()));
            OutputFiles.syncName(Files.createDirectory(folder));
        }
    }

    /** With the partitions that this leaves empty. */
    private void removeParts() throws IOException {
        for (Path part : partsIn(root)) {
            Files.delete(part);
            Path removed = part;
            for (Path folder = requireNonNull(part.getParent());
                    !folder.equals(root) && folder.toFile().delete();
                    folder = requireNonNull(folder.getParent())) {
                removed = folder;
            }
            OutputFiles.syncName(removed);
        }
    }

    /** For a sink that will never be asked which of its commits stand. */
    void forgetCommit() throws IOException {
        Files.deleteIfExists(root.resolve(COMMIT));
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            // Windows removes no file that is open, and one that stays does no harm.
            var unused = isThere() && root.resolve(LOCK).toFile().delete();
        }
    }
}

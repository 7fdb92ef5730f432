package weir.engine.runtime.store;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;

/**
 * The files that hold large state, and never change. A name ends with the checksum of its file. Any thread may call it.
 *
 * <p>In a data folder, each file that a checkpoint names has a copy, as the checkpoint itself has, and lasts until no checkpoint that is kept
 * names it. Elsewhere a file lasts while it is in use.
 */
public final class StateFiles {
    private static final String SUFFIX = ".state";
    private static final String COPY_SUFFIX = ".copy";
    private static final int CHUNK_BYTES = 64 << 10;

    private final Path home;
    private final boolean durable;

    /** How many users each file and work folder has. */
    private final Map<String, Integer> users = new HashMap<>();

    private @Nullable TemporaryFolder temporary;
    private Set<String> ofNewest = Set.of();
    private Set<String> ofOlder = Set.of();

    /** Named by checkpoints whose writing has begun since the newest. One that failed may have left its first copy. */
    private final Set<String> ofAttempts = new HashSet<>();

    private boolean knowsOlder;

    private StateFiles(Path home, boolean durable) {
        this.home = home;
        this.durable = durable;
    }

    /** The folder is made when it is first needed. */
    static StateFiles durable(Path folder) {
        return new StateFiles(folder, true);
    }

    /** In a folder of their own inside this one, which is there only while it holds any. */
    public static StateFiles temporary(Path parent) {
        return new StateFiles(parent, false);
    }

    /** Whether checkpoints are written. */
    public boolean isDurable() {
        return durable;
    }

    /** An empty folder on the same disk as the files. */
    public synchronized Path newWorkFolder() throws IOException {
        String name = claim(UUID.randomUUID() + ".work");
        try {
            return Files.createDirectory(pathOf(name));
        } catch (IOException failure) {
            release(name);
            throw failure;
        }
    }

    public synchronized void deleteWorkFolder(Path folder) {
        TemporaryFolder.delete(folder);
        release(durable ? folder.getFileName().toString() : folder.toString());
    }

    /** Takes in a file that will not change, and gives its name here. It is in use until it is released. */
    public String add(Path file) throws IOException {
        String name = claim(UUID.randomUUID() + endingOf(checksumOf(file)));
        try {
            linkOrCopy(file, pathOf(name));
        } catch (IOException failure) {
            release(name);
            throw failure;
        }
        return name;
    }

    /** The same for a new file with these bytes. */
    public String add(byte[] bytes) throws IOException {
        var checksum = new CRC32C();
        checksum.update(bytes);
        String name = claim(UUID.randomUUID() + endingOf(checksum.getValue()));
        try (var out = new FileOutputStream(pathOf(name).toFile())) {
            out.write(bytes);
        } catch (IOException failure) {
            TemporaryFolder.delete(pathOf(name));
            release(name);
            throw failure;
        }
        return name;
    }

    /** @throws RunException if it is damaged, and has no whole copy */
    public byte[] read(String name) throws IOException {
        if (!isWhole(pathOf(name), name)) {
            repair(name, pathOf(name), copyOf(name));
        }
        try (var in = new FileInputStream(pathOf(name).toFile())) {
            return in.readAllBytes();
        }
    }

    /** Gives a file a further path, in a work folder. */
    public void link(String name, Path target) throws IOException {
        linkOrCopy(pathOf(name), target);
    }

    public synchronized void use(String name) {
        users.merge(name, 1, Integer::sum);
    }

    public synchronized void release(String name) {
        if (users.merge(name, -1, Integer::sum) <= 0) {
            users.remove(name);
            if (temporary != null) {
                TemporaryFolder.delete(pathOf(name));
                if (users.isEmpty()) {
                    temporary.close();
                    temporary = null;
                }
            }
        }
    }

    /** What a query says that cannot go on for this reason. */
    public StateFileException explain(IOException failure) {
        return new StateFileException(
                DurableFileOperations.isFull(failure)
                        ? "the disk of " + home
                                + " is full, and state that does not fit in memory is kept there; make room"
                                + (durable ? "" : ", or set spool_folder")
                        : "state cannot be kept in " + home + " (" + failure + ")",
                failure);
    }

    /**
     * Checks the files of the checkpoint that a session goes on from, and mends each from its copy.
     *
     * @param attachments all that the checkpoint names, state files among them
     * @throws RunException if a file and its copy are both damaged
     */
    public void recover(Set<String> attachments, Consumer<String> warnings) throws IOException {
        Set<String> names = among(attachments);
        for (String name : names) {
            for (List<Path> pair : List.of(List.of(pathOf(name), copyOf(name)), List.of(copyOf(name), pathOf(name)))) {
                if (!isWhole(pair.get(0), name)) {
                    repair(name, pair.get(0), pair.get(1));
                    warnings.accept(pair.get(0) + " was damaged or missing, and has been restored from its copy");
                }
            }
        }
        synchronized (this) {
            ofNewest = names;
        }
    }

    /** Makes the files durable that a checkpoint is about to name, each with its copy. */
    public void prepare(Set<String> attachments) throws IOException {
        Set<String> fresh = among(attachments);
        synchronized (this) {
            ofAttempts.addAll(fresh);
            fresh.removeAll(ofNewest);
        }
        for (String name : fresh) {
            sync(pathOf(name));
            if (!Files.exists(copyOf(name))) {
                copy(pathOf(name), copyOf(name));
            }
        }
        if (!fresh.isEmpty()) {
            DurableFileOperations.syncNames(home);
        }
    }

    /**
     * That checkpoint is durable.
     *
     * @return whether only the one before it still needs any file, so that writing it once more would free them all
     */
    public synchronized boolean commit(Set<String> attachments) {
        ofAttempts.addAll(ofNewest);
        ofOlder = Set.copyOf(ofAttempts);
        ofAttempts.clear();
        ofNewest = among(attachments);
        knowsOlder = true;
        return ofNewest.isEmpty() && !ofOlder.isEmpty();
    }

    /** Deletes what nobody needs. No checkpoint may be under way, since it may name a file that has been released. */
    public void deleteUnused() throws IOException {
        if (Files.isDirectory(home)) {
            DurableFileOperations.list(home, "").stream().filter(this::isUnused).forEach(TemporaryFolder::delete);
        }
    }

    private synchronized boolean isUnused(Path file) {
        String name = file.getFileName().toString().replace(COPY_SUFFIX, "");
        return knowsOlder
                && Stream.of(users.keySet(), ofNewest, ofOlder, ofAttempts).noneMatch(names -> names.contains(name));
    }

    /** A temporary name is a whole path, so that a step can restore what a step with another folder has saved. */
    private synchronized String claim(String fileName) throws IOException {
        String name = fileName;
        if (!durable) {
            temporary = temporary == null ? new TemporaryFolder(home) : temporary;
            name = temporary.path().resolve(fileName).toString();
        } else if (!Files.isDirectory(home)) {
            Files.createDirectory(home);
            DurableFileOperations.syncNames(home.resolve(".."));
        }
        use(name);
        return name;
    }

    private Path pathOf(String name) {
        return home.resolve(name);
    }

    private Path copyOf(String name) {
        return home.resolve(name + COPY_SUFFIX);
    }

    private void repair(String name, Path damaged, Path twin) throws IOException {
        if (!isWhole(twin, name)) {
            throw new RunException(damaged + " is damaged or missing, and has no whole copy"
                    + (durable
                            ? "; restore " + home.getParent()
                                    + " from a backup, or remove the two newest checkpoints to go on from an older one, which may write results twice"
                            : ""));
        }
        copy(twin, damaged);
    }

    private static Set<String> among(Set<String> attachments) {
        return attachments.stream()
                .filter(name -> name.endsWith(SUFFIX))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static boolean isWhole(Path file, String name) throws IOException {
        return Files.isRegularFile(file) && name.endsWith(endingOf(checksumOf(file)));
    }

    private static String endingOf(long checksum) {
        return "." + Long.toHexString(checksum) + SUFFIX;
    }

    private static long checksumOf(Path file) throws IOException {
        var checksum = new CRC32C();
        var chunk = new byte[CHUNK_BYTES];
        try (var in = new FileInputStream(file.toFile())) {
            for (int read = in.read(chunk); read >= 0; read = in.read(chunk)) {
                checksum.update(chunk, 0, read);
            }
        }
        return checksum.getValue();
    }

    private static void linkOrCopy(Path file, Path target) throws IOException {
        try {
            Files.createLink(target, file);
        } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
            copy(file, target);
        }
    }

    /** The target is whole and durable, or else as it was. */
    private static void copy(Path file, Path target) throws IOException {
        Path draft = target.resolveSibling(UUID.randomUUID() + ".draft");
        try {
            Files.copy(file, draft);
            sync(draft);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void sync(Path file) throws IOException {
        try (var open = new FileOutputStream(file.toFile(), true)) {
            open.getFD().sync();
        }
    }
}

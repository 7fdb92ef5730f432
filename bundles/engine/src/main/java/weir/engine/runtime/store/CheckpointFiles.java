package weir.engine.runtime.store;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import weir.api.problem.RunException;

/**
 * The checkpoints of a data folder. Each is written twice, under successive numbers, before anything is committed on the
 * strength of it. So if the newest file is damaged, the one before it still knows of every result that has left.
 */
public final class CheckpointFiles {
    private static final String SUFFIX = ".checkpoint";
    private static final long MAGIC = 0x57_45_49_52_43_4B_50_54L;
    private static final int COPIES = 2;

    /** The copies of the newest, and one of its forerunner as a last resort. */
    private static final int KEPT = COPIES + 1;

    private final Path folder;

    /** One checkpoint, in the format of the Weir that took it. */
    public record StoredCheckpoint(int version, List<byte[]> sections) {}

    CheckpointFiles(Path folder) {
        this.folder = folder;
    }

    /**
     * The newest that is whole, if there is any file. It has two whole copies on return.
     *
     * @throws RunException if neither of the newest two files is whole
     */
    public Optional<StoredCheckpoint> recover(Consumer<String> warnings) throws IOException {
        List<Path> files = DurableFileOperations.list(folder, SUFFIX);
        if (files.isEmpty()) {
            return Optional.empty();
        }
        Path newest = files.get(files.size() - 1);
        Path before = files.get(Math.max(0, files.size() - 2));
        StoredCheckpoint stored;
        try {
            stored = read(newest);
        } catch (IOException damage) {
            stored = fallBack(newest, damage, before);
            warnings.accept(newest + " is damaged (" + reasonOf(damage) + "); going on from the checkpoint before it");
            Files.move(newest, folder.resolve("damaged"), StandardCopyOption.REPLACE_EXISTING);
            newest = before;
        }
        if (newest.equals(before) || Files.mismatch(newest, before) >= 0) {
            writeCopy(stored);
        }
        return Optional.of(stored);
    }

    /** The newest, if there is one. */
    public Optional<StoredCheckpoint> newest() throws IOException {
        List<Path> files = DurableFileOperations.list(folder, SUFFIX);
        return files.isEmpty() ? Optional.empty() : Optional.of(read(files.get(files.size() - 1)));
    }

    /** On return, it is durable. */
    public void write(List<byte[]> sections) throws IOException {
        keepNewest(COPIES);
        for (int copy = 0; copy < COPIES; copy++) {
            writeCopy(new StoredCheckpoint(ChecksummedSections.VERSION, sections));
            keepNewest(KEPT);
        }
    }

    private StoredCheckpoint fallBack(Path newest, IOException damage, Path before) {
        try {
            return read(before);
        } catch (IOException again) {
            throw new RunException(
                    newest + " is damaged (" + reasonOf(damage) + "), and no whole copy stands before it; restore "
                            + folder
                            + " from a backup, or remove the damaged files to go on from an older checkpoint, which may write results twice",
                    again);
        }
    }

    private void writeCopy(StoredCheckpoint stored) throws IOException {
        List<Path> files = DurableFileOperations.list(folder, SUFFIX);
        long number = files.isEmpty() ? 1 : DurableFileOperations.numberOf(files.get(files.size() - 1)) + 1;
        Path draft = folder.resolve("draft");
        try (var file = new FileOutputStream(draft.toFile())) {
            var out = new DataOutputStream(new BufferedOutputStream(file));
            ChecksummedSections.write(out, ChecksummedSections.bytesOf(header -> {
                header.writeLong(MAGIC);
                header.writeInt(stored.version());
                header.writeInt(stored.sections().size());
            }));
            for (byte[] section : stored.sections()) {
                ChecksummedSections.write(out, section);
            }
            out.flush();
            file.getFD().sync();
        } catch (IOException failure) {
            if (Files.isRegularFile(draft)) {
                Files.delete(draft);
            }
            throw failure;
        }
        Files.move(draft, DurableFileOperations.numbered(folder, number, SUFFIX), StandardCopyOption.ATOMIC_MOVE);
        DurableFileOperations.syncNames(folder);
    }

    private void keepNewest(int count) throws IOException {
        List<Path> files = DurableFileOperations.list(folder, SUFFIX);
        for (Path old : files.subList(0, Math.max(0, files.size() - count))) {
            Files.delete(old);
        }
    }

    private static StoredCheckpoint read(Path file) throws IOException {
        long size = Files.size(file);
        try (DataInputStream in = ChecksummedSections.open(file)) {
            ByteBuffer header = ByteBuffer.wrap(ChecksummedSections.read(in, size));
            if (header.remaining() < Long.BYTES + 2 * Integer.BYTES || header.getLong() != MAGIC) {
                throw new IOException("it is no checkpoint");
            }
            int version = header.getInt();
            if (version > ChecksummedSections.VERSION) {
                throw new RunException(file + " has format " + version + ", and this Weir reads up to "
                        + ChecksummedSections.VERSION + "; use the Weir that wrote it, or a later one");
            }
            var sections = new ArrayList<byte[]>();
            for (int left = header.getInt(); left > 0; left--) {
                sections.add(ChecksummedSections.read(in, size));
            }
            return new StoredCheckpoint(version, sections);
        }
    }

    private static String reasonOf(IOException damage) {
        return damage instanceof EOFException ? "it is cut short" : String.valueOf(damage.getMessage());
    }
}

package weir.files.parts;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import weir.api.data.Batch;
import weir.api.io.Encoder;
import weir.files.write.FileEncoders;

/** The files of a folder that have no name yet, one for each partition and those that are full. Only one is ever open. */
final class HiddenPartFiles {
    private static final int BUFFER = 64 << 10;

    private final PartFileFolder folder;
    private final FileEncoders encoders;
    private final String extension;
    private final RollLimits limits;
    private final Map<String, PartFile> byPartition = new HashMap<>();

    /** The oldest first. */
    private final Set<PartFile> all = new LinkedHashSet<>();

    private final Set<PartFile> unsynced = new LinkedHashSet<>();
    private long nextNumber;
    private long writtenRows;
    private long writtenBytes;

    private static final class PartFile {
        final String hiddenName = PartFileFolder.newHiddenName();
        final String partition;
        final String name;
        final long begun;
        long length;

        PartFile(String partition, String name, long begun) {
            this.partition = partition;
            this.name = partition + name;
            this.begun = begun;
        }

        FolderCommit.HiddenFile stored() {
            return new FolderCommit.HiddenFile(hiddenName, name, length);
        }
    }

    HiddenPartFiles(
            PartFileFolder folder, FileEncoders encoders, String extension, RollLimits limits, long nextNumber) {
        this.folder = folder;
        this.encoders = encoders;
        this.extension = extension;
        this.limits = limits;
        this.nextNumber = nextNumber;
    }

    /** @param partition the folder of all the rows */
    void add(String partition, Batch rows, long now) throws IOException {
        for (int from = 0; from < rows.size(); ) {
            PartFile file = byPartition.get(partition);
            if (file == null || file.length >= limits.bytes()) {
                file = new PartFile(partition, PartFileFolder.nameOf(nextNumber++, extension), now);
                byPartition.put(partition, file);
                all.add(file);
            }
            int count = Math.min(rows.size() - from, rowsThatFit(file));
            append(file, rows.slice(from, from + count));
            from += count;
        }
    }

    /** By the rows so far, and no more than those, so that a few short ones at the start mislead it little. */
    private int rowsThatFit(PartFile file) {
        if (limits.bytes() == RollLimits.NO_LIMIT) {
            return Integer.MAX_VALUE;
        }
        double fitting = (double) (limits.bytes() - file.length) * writtenRows / Math.max(1, writtenBytes);
        return (int) Math.max(1, Math.min(Math.ceil(fitting), (double) writtenRows));
    }

    private void append(PartFile file, Batch rows) throws IOException {
        Path path = folder.resolve(file.hiddenName);
        if (path.toFile().length() != file.length) {
            throw new IOException("it was moved, deleted or cut meanwhile");
        }
        try (var stored = new FileOutputStream(path.toFile(), true);
                OutputStream out = encoders.gzipped() ? new GZIPOutputStream(stored, BUFFER) : stored) {
            Encoder encoder = file.length == 0 ? encoders.atStart(out) : encoders.afterRows(out);
            encoder.write(rows);
            encoder.flush();
        }
        long length = path.toFile().length();
        writtenRows += rows.size();
        writtenBytes += length - file.length;
        file.length = length;
        unsynced.add(file);
    }

    /** Makes all that was added durable. */
    void sync() throws IOException {
        for (PartFile file : unsynced) {
            try (var open = new RandomAccessFile(folder.resolve(file.hiddenName).toFile(), "rw")) {
                open.getFD().sync();
            }
        }
        unsynced.clear();
    }

    long nextNumber() {
        return nextNumber;
    }

    List<FolderCommit.HiddenFile> stored() {
        return all.stream().map(PartFile::stored).toList();
    }

    boolean hasOneOverAge(long now) {
        return !all.isEmpty() && now - all.iterator().next().begun >= limits.millis();
    }

    /** Names the files that have reached a limit, and tells whether there were any. The stored commit must have all their rows. */
    boolean finishDue(FolderCommit stored, long now) throws IOException {
        var due = new ArrayList<>(all);
        due.removeIf(file -> file.length < limits.bytes() && now - file.begun < limits.millis());
        if (!due.isEmpty()) {
            folder.finish(stored, due.stream().map(PartFile::stored).toList());
        }
        for (PartFile file : due) {
            all.remove(file);
            byPartition.remove(file.partition, file);
        }
        return !due.isEmpty();
    }
}

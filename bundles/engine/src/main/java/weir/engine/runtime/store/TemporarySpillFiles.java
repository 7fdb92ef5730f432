package weir.engine.runtime.store;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a backlog spills in a session with no data folder. Where the system allows, its files have no names, so none outlasts the process. */
public record TemporarySpillFiles(Path folder) implements SpillStorage {
    @Override
    public SpilledBytes put(byte[] bytes, long rows) throws IOException {
        File path = Files.createTempFile(folder, "weir-", ".backlog").toFile();
        var chunk = new OpenSpillFile(path, new RandomAccessFile(path, "rw"), rows);
        path.delete();
        try {
            ChecksummedSections.write(chunk.file, bytes);
        } catch (IOException failure) {
            chunk.release();
            throw failure;
        }
        return chunk;
    }

    @Override
    public SpilledBytes find(String name) {
        throw new IllegalStateException("nothing is restored without a data folder");
    }

    private record OpenSpillFile(File path, RandomAccessFile file, long rows) implements SpilledBytes {
        @Override
        public String name() {
            return path.toString();
        }

        @Override
        public byte[] read() throws IOException {
            file.seek(0);
            return ChecksummedSections.read(file, file.length());
        }

        @Override
        public void release() {
            try {
                file.close();
            } catch (IOException unneeded) {
                // Nobody will read it.
            }
            path.delete();
        }
    }
}

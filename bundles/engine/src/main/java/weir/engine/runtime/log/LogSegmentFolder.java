package weir.engine.runtime.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.DurableFileOperations;

/** Where the segments of a log lie, and when they are deleted. */
public sealed interface LogSegmentFolder {
    String SUFFIX = ".segment";

    /** Names the file of a new segment. */
    Path newFile(long firstEntry) throws IOException;

    /** The file of a segment that was saved under a name. It is kept until it is released. */
    Path find(String name);

    /** No cursor needs the file any more. */
    default void release(Path file) {
        // One that stays behind only takes room.
        var unused = file.toFile().delete();
    }

    /** For a log that ends with the process. Where the system allows, its files have no names once they are open. */
    record Temporary(Path folder) implements LogSegmentFolder {
        @Override
        public Path newFile(long firstEntry) throws IOException {
            return Files.createTempFile(folder, "weir-", SUFFIX);
        }

        @Override
        public Path find(String name) {
            throw new IllegalStateException("nothing is restored without a data folder");
        }
    }

    /** For a log that checkpoints save. They name its files, so a file outlasts its release while one of them does. */
    record Attached(CheckpointAttachedFiles attachments) implements LogSegmentFolder {
        @Override
        public Path newFile(long firstEntry) {
            return find(UUID.randomUUID() + SUFFIX);
        }

        @Override
        public Path find(String name) {
            attachments.use(name);
            return attachments.pathOf(name);
        }

        @Override
        public void release(Path file) {
            attachments.release(file.getFileName().toString());
        }
    }

    /** For a log that has a folder to itself, and is recovered by listing that. Files are named for their first entries. */
    record Numbered(Path folder) implements LogSegmentFolder {
        @Override
        public Path newFile(long firstEntry) {
            return DurableFileOperations.numbered(folder, firstEntry, SUFFIX);
        }

        @Override
        public Path find(String name) {
            return folder.resolve(name);
        }
    }
}

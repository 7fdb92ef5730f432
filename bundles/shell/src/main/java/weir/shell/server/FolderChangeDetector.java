package weir.shell.server;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notices which files in and below a folder have come, changed or gone. One that is still being written waits until it is not. */
final class FolderChangeDetector {
    private final Path folder;
    private Map<Path, FileStamp> seen = Map.of();
    private final Map<Path, FileStamp> reported = new HashMap<>();

    private record FileStamp(
            FileTime modified, long size, @Nullable Object key) {}

    FolderChangeDetector(Path folder) {
        this.folder = folder;
    }

    /** Those that look as they did the last time, but not as when they were last given; in the order of their names. */
    List<Path> look() throws IOException {
        Map<Path, FileStamp> before = seen;
        seen = stamps();
        List<Path> changed = Stream.concat(seen.keySet().stream(), reported.keySet().stream())
                .distinct()
                .filter(file -> Objects.equals(seen.get(file), before.get(file))
                        && !Objects.equals(seen.get(file), reported.get(file)))
                .sorted()
                .toList();
        changed.forEach(file -> reported.compute(file, (same, old) -> seen.get(file)));
        return changed;
    }

    private Map<Path, FileStamp> stamps() throws IOException {
        var stamps = new HashMap<Path, FileStamp>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path entry, BasicFileAttributes attributes) {
                return isHidden(entry) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (!isHidden(file) && attributes.isRegularFile()) {
                    stamps.put(
                            file,
                            new FileStamp(attributes.lastModifiedTime(), attributes.size(), attributes.fileKey()));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                return FileVisitResult.CONTINUE;
            }
        });
        return stamps;
    }

    private boolean isHidden(Path entry) {
        return !entry.equals(folder) && entry.getFileName().toString().startsWith(".");
    }
}

package weir.files.path;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The files that sources are reading, which no sink may replace. */
public final class FilesBeingRead {
    private final Map<Object, SourceFiles> bySource = new ConcurrentHashMap<>();

    /** Which files one source reads, or will. */
    @FunctionalInterface
    public interface SourceFiles {
        boolean covers(Path file) throws IOException;
    }

    public static SourceFiles among(List<Path> files) {
        return file -> {
            if (Files.isRegularFile(file)) {
                for (Path open : files) {
                    if (Files.exists(open) && Files.isSameFile(open, file)) {
                        return true;
                    }
                }
            }
            return false;
        };
    }

    public void add(Object source, SourceFiles sourceFiles) {
        bySource.put(source, sourceFiles);
    }

    public void remove(Object source) {
        bySource.remove(source);
    }

    public boolean has(Path file) throws IOException {
        for (SourceFiles sourceFiles : bySource.values()) {
            if (sourceFiles.covers(file)) {
                return true;
            }
        }
        return false;
    }
}

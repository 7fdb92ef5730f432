package weir.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The files that sources are reading, which no sink may replace. */
final class OpenFiles {
    private final Map<Object, List<Path>> bySource = new ConcurrentHashMap<>();

    void add(Object source, List<Path> files) {
        bySource.put(source, files);
    }

    void remove(Object source) {
        bySource.remove(source);
    }

    boolean has(Path file) throws IOException {
        if (Files.isRegularFile(file)) {
            for (Path open : bySource.values().stream().flatMap(List::stream).toList()) {
                if (Files.exists(open) && Files.isSameFile(open, file)) {
                    return true;
                }
            }
        }
        return false;
    }
}

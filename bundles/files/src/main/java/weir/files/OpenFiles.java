package weir.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The files that sources are reading, which no sink may replace. */
public final class OpenFiles {
    private final Map<Object, Claim> bySource = new ConcurrentHashMap<>();

    /** Which files one source reads, or will. */
    @FunctionalInterface
    public interface Claim {
        boolean covers(Path file) throws IOException;
    }

    static Claim among(List<Path> files) {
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

    public void add(Object source, Claim claim) {
        bySource.put(source, claim);
    }

    public void remove(Object source) {
        bySource.remove(source);
    }

    public boolean has(Path file) throws IOException {
        for (Claim claim : bySource.values()) {
            if (claim.covers(file)) {
                return true;
            }
        }
        return false;
    }
}

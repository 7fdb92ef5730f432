package weir.scripts.random;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs one seeded trial after another. The system properties {@code trials} and {@code seed} say how many, and from which. */
public final class Trials {
    /** One trial. It writes into the report what would be needed to repeat it by hand. */
    public interface Trial {
        void run(long seed, StringBuilder report) throws Exception;
    }

    private Trials() {}

    public static void run(int usually, Trial trial) {
        long first = Long.getLong("seed", 0);
        for (long seed = first; seed < first + Integer.getInteger("trials", usually); seed++) {
            var report = new StringBuilder();
            try {
                trial.run(seed, report);
            } catch (Exception | AssertionError failure) {
                throw new AssertionError(
                        "seed " + seed + ":\n" + report + "\n" + failure.getMessage(),
                        failure instanceof AssertionError ? null : failure);
            }
        }
    }

    /** Each file of a folder on one line. */
    static String filesIn(Path folder) throws IOException {
        var text = new StringBuilder();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                text.append(file.getFileName())
                        .append(": ")
                        .append(Files.readString(file).replace('\n', ' '))
                        .append('\n');
            }
        }
        return text.toString();
    }
}

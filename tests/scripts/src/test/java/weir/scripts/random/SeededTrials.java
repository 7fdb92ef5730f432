package weir.scripts.random;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.stream.Stream;

/** Runs one seeded trial after another. The system properties {@code trials} and {@code seed} say how many, and from which. */
public final class SeededTrials {
    /** One trial. It writes into the report what would be needed to repeat it by hand. */
    public interface Trial {
        void run(long seed, StringBuilder report) throws Exception;
    }

    /** A run of so many tells of its progress, and goes on past a failure. */
    private static final int LONG_RUN = 5000;

    private SeededTrials() {}

    public static void run(int usually, Trial trial) {
        long first = Long.getLong("seed", 0);
        int count = Integer.getInteger("trials", usually);
        var failed = new ArrayList<Long>();
        for (long seed = first; seed < first + count; seed++) {
            var report = new StringBuilder();
            try {
                trial.run(seed, report);
            } catch (Exception | AssertionError failure) {
                var error = new AssertionError(
                        "seed " + seed + ":\n" + report + "\n" + failure.getMessage(),
                        failure instanceof AssertionError ? null : failure);
                if (count < LONG_RUN) {
                    throw error;
                }
                error.printStackTrace();
                failed.add(seed);
            }
            if ((seed - first + 1) % LONG_RUN == 0) {
                System.out.printf("%,d trials, %d failed%n", seed - first + 1, failed.size());
            }
        }
        if (!failed.isEmpty()) {
            throw new AssertionError("the seeds " + failed + " failed");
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

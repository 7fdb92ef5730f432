package weir.benchmark.nexmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums up the net of a query's changes, whatever their order, so that two engines' results can be compared. */
final class NetResult {
    private static final long ODD = 0x9E3779B97F4A7C15L;

    /** As many as a double holds. */
    private static final long BITS = (1L << 52) - 1;

    private long sum;

    /** @param values a timestamp as its milliseconds */
    void add(boolean retracts, List<? extends @Nullable Object> values) {
        long hash = 1;
        for (Object value : values) {
            hash = (hash ^ (hash >>> 29)) * ODD
                    + (value instanceof Number number
                            ? Double.doubleToLongBits(number.doubleValue())
                            : Objects.hashCode(value));
        }
        sum += (retracts ? -1 : 1) * (hash ^ (hash >>> 29)) * ODD;
    }

    /** The engines write times in different ways, so only the lines are counted. */
    void addLinesIn(Path folder, int headerLines) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(
                            each -> Files.isRegularFile(each) && !each.toFile().isHidden())
                    .toList()) {
                try (Stream<String> lines = Files.lines(file)) {
                    sum += lines.skip(headerLines).count();
                }
            }
        }
    }

    double digest() {
        return (double) (sum & BITS);
    }
}

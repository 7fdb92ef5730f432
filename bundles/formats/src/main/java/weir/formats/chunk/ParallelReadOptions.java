package weir.formats.chunk;

import weir.api.plugin.Options;
import weir.api.plugin.Parameter;

/**
 * How a large input is divided.
 *
 * @param threads how many read its chunks, the caller's included
 * @param size the most bytes in a chunk
 */
public record ParallelReadOptions(int threads, int size) {
    public static final Parameter THREADS = Parameter.withDefault(
            "threads",
            Parameter.Kind.INTEGER,
            String.valueOf(Math.min(4, Runtime.getRuntime().availableProcessors())),
            "how many threads read a large file of CSV or JSON Lines; by default one for each core, up to 4");

    private static final int MOST_THREADS = 64;
    private static final int USUAL_SIZE = 256 << 10;

    public static ParallelReadOptions of(Options settings) {
        long threads = settings.integer(THREADS);
        if (threads < 1 || threads > MOST_THREADS) {
            throw settings.wrong(THREADS, "from 1 to " + MOST_THREADS);
        }
        return new ParallelReadOptions((int) threads, USUAL_SIZE);
    }
}

package weir.benchmark.nexmark;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A query and its events, ready for one engine. */
interface NexmarkRun {
    /**
     * Runs a new job over all the events, and gives the nanoseconds from the first of them to the last result.
     *
     * @param result null where the results are thrown away
     * @param folder an empty one, for files
     */
    long pass(@Nullable NetResult result, Path folder) throws Exception;
}

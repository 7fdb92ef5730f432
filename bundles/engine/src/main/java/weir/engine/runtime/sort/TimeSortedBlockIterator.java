package weir.engine.runtime.sort;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;

/** Rows in order of time, a block at a time. */
@FunctionalInterface
interface TimeSortedBlockIterator {
    /** At least one row, or null at the end. */
    @Nullable
    Batch next() throws IOException;
}

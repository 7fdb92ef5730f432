package weir.formats.chunk;

import org.jspecify.annotations.Nullable;
import weir.api.data.Column;

/** Reads a whole column of a grid, on any thread, and touches nothing that its column's reader knows. */
@FunctionalInterface
public interface BulkColumnParser {
    /** Null if a cell is anything but plain. */
    @Nullable
    TentativeColumn read(ChunkCellOffsets grid, int cell);

    /** Values that hold only if the column's reader, having seen all rows before them, agrees. */
    @FunctionalInterface
    interface TentativeColumn {
        /** On the reader's thread. Null if the reader might read a cell otherwise, or would learn something from one. */
        @Nullable
        Column confirm();
    }
}

package weir.formats.value;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.text.CellBytes;

/** Gathers the cells of one column of one input. */
public interface ColumnReader {
    /** Adds the cell's value. If it cannot be read, adds NULL and gives the reason, as the words that follow the value. */
    @Nullable
    String add(CellBytes cell);

    void addNull();

    /** If the value that was just read is a local time with two readings, the one that was not taken. */
    default OptionalLong otherReading() {
        return OptionalLong.empty();
    }

    /** The values added since the last call. */
    Column take();

    /** A faster way to read many cells as this would, if it has one. It has one always or never. */
    Optional<BulkColumnParser> bulkParser();
}

package weir.formats.value;

import java.util.Optional;
import java.util.OptionalLong;
import weir.api.data.ColumnBuilder;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.text.CellBytes;

/** The ways in which the values of one type are written. */
interface ValueNotation {
    /** Adds the value of a trimmed cell, or nothing if it is not one. */
    boolean read(CellBytes cell, ColumnBuilder into);

    /** Whether an empty text, such as a pair of quotes, is a value. If not, it is NULL. */
    default boolean hasEmptyValue() {
        return false;
    }

    /** As {@link ColumnReader#otherReading}. */
    default OptionalLong otherReading() {
        return OptionalLong.empty();
    }

    /** What is wrong with a cell that was just refused, as the words that follow the value. */
    String complaint(CellBytes cell);

    /** As {@link ColumnReader#bulkParser}. */
    Optional<BulkColumnParser> bulkParser(NullMarkers markers);
}

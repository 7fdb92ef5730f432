package weir.formats.value;

import java.util.Optional;
import java.util.OptionalLong;
import weir.api.data.ColumnBuilder;
import weir.formats.chunk.Shortcut;
import weir.formats.text.Cell;

/** The ways in which the values of one type are written. */
interface Notation {
    /** Adds the value of a trimmed cell, or nothing if it is not one. */
    boolean read(Cell cell, ColumnBuilder into);

    /** As {@link ColumnReader#otherReading}. */
    default OptionalLong otherReading() {
        return OptionalLong.empty();
    }

    /** What is wrong with a cell that was just refused, as the words that follow the value. */
    String complaint(Cell cell);

    /** As {@link ColumnReader#shortcut}. */
    Optional<Shortcut> shortcut(NullMarkers markers);
}

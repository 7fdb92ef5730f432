package weir.formats.doubt;

import org.jspecify.annotations.Nullable;
import weir.formats.text.Cell;

/** Tells what a cell proves about its column. */
@FunctionalInterface
public interface Witness {
    /** The convention without which the cell could not be read, if there is one. */
    @Nullable
    Convention provenBy(Cell cell);
}

package weir.formats.ambiguity;

import org.jspecify.annotations.Nullable;
import weir.formats.text.CellBytes;

/** Tells what a cell proves about its column. */
@FunctionalInterface
public interface CellConventionDetector {
    /** The convention without which the cell could not be read, if there is one. */
    @Nullable
    NumberOrDateConvention provenBy(CellBytes cell);
}

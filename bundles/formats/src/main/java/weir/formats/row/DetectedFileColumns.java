package weir.formats.row;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a file has, found with no declaration.
 *
 * @param names as FROM would name them. With no header, they stand for the positions
 * @param comment what starts the line of the header, if that is a comment
 * @param records the path to the array of records; null if there is none around them
 */
public record DetectedFileColumns(
        String format,
        List<String> names,
        boolean hasHeader,
        @Nullable String comment,
        @Nullable String records) {}

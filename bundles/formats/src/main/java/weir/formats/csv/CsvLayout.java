package weir.formats.csv;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a file's records hold the declared columns.
 *
 * @param mappings one for each row that a record makes
 * @param fewestCells what a record must have: all up to the last that has a name
 * @param width the cells of the header, or else of the first record that fits
 * @param header the text of its line; empty if there is none
 * @param headerIsComment whether that line is marked as a comment
 * @param fault why no record can be read under it; null if they can
 */
record CsvLayout(
        CsvSeparator separator,
        List<CsvColumnMapping> mappings,
        int fewestCells,
        int width,
        String header,
        boolean headerIsComment,
        @Nullable String fault) {

    CsvLayout(
            CsvSeparator separator,
            List<CsvColumnMapping> mappings,
            int fewestCells,
            int width,
            String header,
            boolean headerIsComment) {
        this(separator, mappings, fewestCells, width, header, headerIsComment, null);
    }

    /** The same for a live input that lacks a usable header, each of whose rows is dropped until one comes. */
    CsvLayout spoiltBy(String reason) {
        return new CsvLayout(separator, List.of(), fewestCells, width, header, headerIsComment, reason);
    }

    CsvLayout with(CsvSeparator other) {
        return new CsvLayout(other, mappings, fewestCells, width, header, headerIsComment);
    }
}

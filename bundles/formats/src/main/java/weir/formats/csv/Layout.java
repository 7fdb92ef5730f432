package weir.formats.csv;

import java.util.List;

/**
 * How a file's records hold the declared columns.
 *
 * @param shapes one for each row that a record makes
 * @param fewestCells what a record must have: all up to the last that has a name
 * @param width the cells of the header, or else of the first record that fits
 * @param header the text of its line; empty if there is none
 * @param headerIsComment whether that line is marked as a comment
 */
record Layout(
        Separator separator, List<Shape> shapes, int fewestCells, int width, String header, boolean headerIsComment) {
    Layout with(Separator other) {
        return new Layout(other, shapes, fewestCells, width, header, headerIsComment);
    }
}

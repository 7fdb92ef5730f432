package weir.formats.csv;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Where each column of a row comes from: cells of the record, or a text that was cut from a header. */
final class CsvColumnMapping {
    private final int[][] cells;
    private final byte[][] texts;

    CsvColumnMapping(int[][] cells) {
        this(cells, new byte[cells.length][0]);
    }

    private CsvColumnMapping(int[][] cells, byte[][] texts) {
        this.cells = cells;
        this.texts = texts;
    }

    CsvColumnMapping withCell(int column, int cell) {
        int[][] changed = cells.clone();
        changed[column] = new int[] {cell};
        return new CsvColumnMapping(changed, texts);
    }

    CsvColumnMapping withText(int column, String text) {
        byte[][] changed = texts.clone();
        changed[column] = text.getBytes(StandardCharsets.UTF_8);
        return new CsvColumnMapping(cells, changed);
    }

    /** None if the column has a text. */
    int[] cellsOf(int column) {
        return cells[column];
    }

    byte[] textOf(int column) {
        return texts[column];
    }

    boolean reads(int column, int cell) {
        return Arrays.stream(cells[column]).anyMatch(read -> read == cell);
    }
}

package weir.formats.chunk;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import weir.formats.text.CellBytes;

/** The cells of a chunk in which every line is a row, and all have as many. Eight bytes may be read from any cell's start. */
public final class ChunkCellOffsets {
    private final byte[] bytes;
    private final int[] marks;
    private final int rows;
    private final int width;
    private final int returns;
    private final BitSet pointed;

    /** Finds the cells of a chunk, on any thread. */
    @FunctionalInterface
    public interface CellSplitter {
        /** Null unless each line is just one sound row. */
        @Nullable
        ChunkCellOffsets cut(ByteChunk chunk);
    }

    /**
     * @param marks -1, and then the place of the separator or line feed after each cell
     * @param crlf whether a carriage return stands before each line feed
     * @param pointed as {@link #hasDecimalPoints}
     */
    public ChunkCellOffsets(byte[] bytes, int[] marks, int rows, int width, boolean crlf, BitSet pointed) {
        this.pointed = pointed;
        this.bytes = bytes;
        this.marks = marks;
        this.rows = rows;
        this.width = width;
        returns = crlf ? 1 : 0;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int rows() {
        return rows;
    }

    /** Whether the notation itself says that a cell's numbers have no mark but a decimal point. */
    public boolean hasDecimalPoints(int cell) {
        return pointed.get(cell);
    }

    public int from(int row, int cell) {
        return marks[row * width + cell] + 1;
    }

    public int to(int row, int cell) {
        return marks[row * width + cell + 1] - (cell == width - 1 ? returns : 0);
    }

    /** Where a row's text ends. */
    public int end(int row) {
        return to(row, width - 1);
    }

    /** Points at a cell, without the spaces around it. */
    public void select(int row, int cell, CellBytes view) {
        view.view(bytes, from(row, cell), to(row, cell));
        view.trim();
        view.view(bytes, view.from(), view.to());
    }
}

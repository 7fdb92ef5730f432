package weir.formats.row;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.io.Decoder;
import weir.api.problem.Warnings;
import weir.formats.chunk.ChunkCellOffsets;
import weir.formats.text.CellBytes;
import weir.formats.text.TextBuffer;

/** The rows in a text, one at a time. */
public interface TextRowIterator {
    /** Moves to the next row if the bytes at hand hold all of it. It never waits. */
    boolean advance();

    /** The line on which the row starts. */
    long line();

    /** Where the row's text starts in the buffer. */
    int start();

    int end();

    /** What is wrong with the row as a whole, if anything. It then has no cells. */
    @Nullable
    String damage();

    /** Points a cell at the row's value for a declared column. */
    void select(int column, CellBytes cell);

    /** The text that a cell stands for. */
    default String unescape(String cell) {
        return cell;
    }

    /** Whether the layout makes decimal commas unlikely. */
    boolean favorsDecimalPoint();

    /** How chunks of the lines that follow can be read by themselves, if they can and that is known by now. */
    default Optional<TabularRows> tabular() {
        return Optional.empty();
    }

    /** Whether what {@link #tabular} gave holds for the lines that follow. */
    default boolean isTabular() {
        return false;
    }

    /** @param cells the one that each column is read from */
    record TabularRows(ChunkCellOffsets.CellSplitter splitter, List<Integer> cells) {}

    /** Checks what can be told only once all of an input that ends has been read. */
    default void finish() {}

    /** Finds the rows of an input. */
    @FunctionalInterface
    interface RowFinder {
        TextRowIterator in(TextBuffer text, Decoder.Input input, Warnings warnings) throws IOException;
    }
}

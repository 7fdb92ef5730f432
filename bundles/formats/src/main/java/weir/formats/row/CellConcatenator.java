package weir.formats.row;

import java.util.List;
import weir.api.syntax.ColumnDefinition;
import weir.formats.text.CellBytes;

/** Makes one cell of the parts that {@code FROM ('a', 'b')} names, with a space between them. */
public final class CellConcatenator {
    private final CellBytes part = new CellBytes();

    /** Points a cell at the part with some number. */
    @FunctionalInterface
    public interface CellParts {
        void select(int part, CellBytes cell);
    }

    /** The names that a column is read from. */
    public static List<String> sourcesOf(ColumnDefinition.Read column) {
        return column.from().isEmpty() ? List.of(column.name().text()) : column.from();
    }

    public void join(int[] numbers, CellParts parts, CellBytes joined) {
        if (numbers.length == 1) {
            parts.select(numbers[0], joined);
            return;
        }
        joined.clear(CellBytes.CellKind.NULL);
        int present = 0;
        for (int number : numbers) {
            parts.select(number, part);
            if (part.length() > 0) {
                if (present++ > 0) {
                    joined.append((byte) ' ');
                }
                joined.append(part.bytes(), part.from(), part.to());
                joined.mark(present == numbers.length ? CellBytes.CellKind.TEXT : CellBytes.CellKind.INCOMPLETE);
            }
        }
    }
}

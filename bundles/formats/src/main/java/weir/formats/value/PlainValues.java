package weir.formats.value;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.formats.chunk.Grid;
import weir.formats.chunk.Shortcut;
import weir.formats.text.Cell;

/** A shortcut through values that mean the same whatever came before them, so that a new reader can read them. */
record PlainValues(Type type, Supplier<Notation> notations, NullMarkers nulls) implements Shortcut {
    @Override
    public @Nullable Draft read(Grid grid, int cell) {
        var reader = new TypedReader(type, notations.get(), nulls, grid.rows());
        var view = new Cell();
        for (int row = 0; row < grid.rows(); row++) {
            view.view(grid.bytes(), grid.from(row, cell), grid.to(row, cell));
            if (reader.add(view) != null) {
                return null;
            }
        }
        Column column = reader.built();
        return () -> column;
    }
}

package weir.formats.value;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.chunk.ChunkCellOffsets;
import weir.formats.text.CellBytes;

/** A bulk parser of values that mean the same whatever came before them, so that a new reader can read them. */
record StatelessBulkColumnParser(Type type, Supplier<ValueNotation> notations, NullMarkers nulls)
        implements BulkColumnParser {
    @Override
    public @Nullable TentativeColumn read(ChunkCellOffsets grid, int cell) {
        var reader = new NonStringColumnReader(type, notations.get(), nulls, grid.rows());
        var view = new CellBytes();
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

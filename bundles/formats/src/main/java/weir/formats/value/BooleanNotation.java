package weir.formats.value;

import java.util.Optional;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.text.CellBytes;

/** Truth values as programs and spreadsheets write them. */
final class BooleanNotation implements ValueNotation {
    private static final String[] TRUE = {
        "true", "1", "t", "yes", "y", "on", "1.0", "wahr", "ja", "vrai", "oui", "verdadero"
    };
    private static final String[] FALSE = {
        "false", "0", "f", "no", "n", "off", "0.0", "falsch", "nein", "faux", "non", "falso"
    };

    @Override
    public boolean read(CellBytes cell, ColumnBuilder into) {
        for (int index = 0; index < TRUE.length; index++) {
            boolean isTrue = cell.isWord(TRUE[index]);
            if (isTrue || cell.isWord(FALSE[index])) {
                into.addBoolean(isTrue);
                return true;
            }
        }
        return false;
    }

    @Override
    public String complaint(CellBytes cell) {
        return "is neither true nor false";
    }

    @Override
    public Optional<BulkColumnParser> bulkParser(NullMarkers markers) {
        return Optional.of(new StatelessBulkColumnParser(Type.BOOLEAN, BooleanNotation::new, markers));
    }
}

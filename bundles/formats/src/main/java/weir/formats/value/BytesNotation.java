package weir.formats.value;

import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import weir.api.data.Bytes;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.text.CellBytes;

/** BYTES in base64 of either alphabet, or in hexadecimal after {@code \x}, as PostgreSQL exports them. */
final class BytesNotation implements ValueNotation {
    @Override
    public boolean read(CellBytes cell, ColumnBuilder into) {
        if (cell.isWord("na") || cell.isWord("n/a")) {
            return false;
        }
        String text = cell.toString();
        try {
            into.addValue(new Bytes(
                    text.startsWith("\\x")
                            ? HexFormat.of().parseHex(text, 2, text.length())
                            : Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'))));
            return true;
        } catch (IllegalArgumentException neither) {
            return false;
        }
    }

    @Override
    public boolean hasEmptyValue() {
        return true;
    }

    @Override
    public String complaint(CellBytes cell) {
        return "is neither base64 nor \\x and hexadecimal digits";
    }

    @Override
    public Optional<BulkColumnParser> bulkParser(NullMarkers markers) {
        return Optional.of(new StatelessBulkColumnParser(Type.BYTES, BytesNotation::new, markers));
    }
}

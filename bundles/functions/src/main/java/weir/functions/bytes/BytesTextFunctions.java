package weir.functions.bytes;

import static weir.api.data.Type.BYTES;
import static weir.api.data.Type.STRING;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import weir.api.data.Bytes;
import weir.api.data.Type;
import weir.api.function.Signature;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.StockScalarFunction;

/** BYTES to and from base64, hexadecimal and UTF-8. */
public final class BytesTextFunctions {
    /** As in PostgreSQL, a text that begins so is cast as hexadecimal. */
    private static final String HEX_MARK = "\\x";

    private BytesTextFunctions() {}

    public static List<StockScalarFunction> definitions() {
        List<Signature> reading = List.of(Signature.of(BYTES, STRING));
        List<Signature> writing = List.of(Signature.of(STRING, BYTES));
        return List.of(
                StockScalarFunction.byRow("from_base64", reading, (row, results) -> results.addValue(fromBase64(row))),
                StockScalarFunction.byRow(
                        "from_hex", reading, (row, results) -> results.addValue(fromHex(row.getString(0), row))),
                StockScalarFunction.ofText("to_base64", writing, BytesTextFunctions::toBase64),
                StockScalarFunction.ofText(
                        "to_hex",
                        List.of(Signature.of(STRING, BYTES), Signature.of(STRING, Type.BIGINT)),
                        row -> row.type(0) == BYTES ? toHex(row) : Long.toHexString(row.getLong(0))),
                StockScalarFunction.byRow(
                        "decode",
                        List.of(Signature.of(BYTES, STRING, STRING)),
                        (row, results) ->
                                results.addValue(isHex(row) ? fromHex(row.getString(0), row) : fromBase64(row))),
                StockScalarFunction.ofText(
                        "encode",
                        List.of(Signature.of(STRING, BYTES, STRING)),
                        row -> isHex(row) ? toHex(row) : toBase64(row)));
    }

    /** What a cast of the first argument to BYTES gives. */
    public static Bytes fromText(ArgumentCursor row) {
        String text = row.getString(0);
        return text.startsWith(HEX_MARK)
                ? fromHex(text.substring(HEX_MARK.length()), row)
                : new Bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    /** What a cast of the first argument to STRING gives. */
    public static String toText(ArgumentCursor row) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(row.getBytes(0)))
                    .toString();
        } catch (CharacterCodingException malformed) {
            throw row.failure("the bytes are no text in UTF-8; use TO_HEX or TO_BASE64");
        }
    }

    /** Of the first argument. It takes the alphabet for URLs too, and passes over line breaks. */
    private static Bytes fromBase64(ArgumentCursor row) {
        String text = row.getString(0).replace("\n", "").replace("\r", "");
        try {
            return new Bytes(Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/')));
        } catch (IllegalArgumentException malformed) {
            throw row.failure("the text is not in base64; for hexadecimal digits, use FROM_HEX");
        }
    }

    private static Bytes fromHex(String digits, ArgumentCursor row) {
        try {
            return new Bytes(HexFormat.of().parseHex(digits.replace(" ", "")));
        } catch (IllegalArgumentException malformed) {
            throw row.failure("the text must have two hexadecimal digits for each byte, and nothing else but spaces");
        }
    }

    private static String toBase64(ArgumentCursor row) {
        return Base64.getEncoder().encodeToString(row.getBytes(0));
    }

    private static String toHex(ArgumentCursor row) {
        return HexFormat.of().formatHex(row.getBytes(0));
    }

    private static boolean isHex(ArgumentCursor row) {
        String format = row.getString(1);
        if (!format.equalsIgnoreCase("hex") && !format.equalsIgnoreCase("base64")) {
            throw row.failure("the format must be 'base64' or 'hex'");
        }
        return format.equalsIgnoreCase("hex");
    }
}

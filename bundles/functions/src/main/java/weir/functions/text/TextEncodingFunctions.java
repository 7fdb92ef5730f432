package weir.functions.text;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.STRING;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import weir.api.data.ColumnBuilder;
import weir.api.function.Signature;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.RowAtATimeFunction;
import weir.functions.kernel.StockScalarFunction;

/** The functions that quote a text for SQL, normalise it or count its bytes. */
public enum TextEncodingFunctions implements RowAtATimeFunction {
    OCTET_LENGTH("The number of a text's bytes in UTF-8."),
    BIT_LENGTH("The number of a text's bits in UTF-8."),
    NORMALIZE("A text in Unicode's composed normal form, NFC."),
    QUOTE_LITERAL("A text in single quotes, with those in it doubled."),
    QUOTE_IDENT("A name in double quotes, unless it is a plain word in lower case.");

    private final String help;

    TextEncodingFunctions(String help) {
        this.help = help;
    }

    public static List<StockScalarFunction> definitions() {
        var definitions = new ArrayList<StockScalarFunction>();
        for (TextEncodingFunctions function : values()) {
            definitions.add(StockScalarFunction.byRow(
                    function.name().toLowerCase(Locale.ROOT),
                    function.help,
                    List.of(Signature.of(function == OCTET_LENGTH || function == BIT_LENGTH ? BIGINT : STRING, STRING)),
                    function));
        }
        return definitions;
    }

    @Override
    public void apply(ArgumentCursor row, ColumnBuilder results) {
        String text = row.getString(0);
        switch (this) {
            case OCTET_LENGTH -> results.addLong(text.getBytes(StandardCharsets.UTF_8).length);
            case BIT_LENGTH -> results.addLong((long) Byte.SIZE * text.getBytes(StandardCharsets.UTF_8).length);
            case NORMALIZE -> results.addString(Normalizer.normalize(text, Normalizer.Form.NFC));
            case QUOTE_LITERAL -> results.addString(literal(text));
            case QUOTE_IDENT -> results.addString(name(text));
        }
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    static String name(String text) {
        return text.matches("[a-z_][a-z0-9_]*+") ? text : '"' + text.replace("\"", "\"\"") + '"';
    }
}

package weir.functions.text;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.Locale;
import weir.api.function.Signature;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.StockScalarFunction;

/** The functions that work on a text's characters one by one. */
public final class CharacterFunctions {
    private CharacterFunctions() {}

    public static List<StockScalarFunction> definitions() {
        List<Signature> plain = List.of(Signature.of(STRING, STRING));
        return List.of(
                StockScalarFunction.ofText(
                        "lower",
                        "A text in lower case.",
                        plain,
                        row -> row.getString(0).toLowerCase(Locale.ROOT)),
                StockScalarFunction.ofText(
                        "upper",
                        "A text in upper case.",
                        plain,
                        row -> row.getString(0).toUpperCase(Locale.ROOT)),
                StockScalarFunction.ofText(
                        "initcap",
                        "A text with each word's first letter in upper case, and the others in lower.",
                        plain,
                        row -> capitalise(row.getString(0))),
                StockScalarFunction.ofText(
                        "reverse",
                        "A text from back to front.",
                        plain,
                        row -> new StringBuilder(row.getString(0)).reverse().toString()),
                StockScalarFunction.ofText(
                        "translate",
                        "A text with each character of the second replaced by its like in the third, or dropped.",
                        List.of(Signature.of(STRING, STRING, STRING, STRING)),
                        row -> translate(row.getString(0), row.getString(1), row.getString(2))),
                StockScalarFunction.byRow(
                        "ascii",
                        "The code point of a text's first character, or 0 if it has none.",
                        List.of(Signature.of(BIGINT, STRING)),
                        (row, results) -> results.addLong(
                                row.getString(0).isEmpty()
                                        ? 0
                                        : row.getString(0).codePointAt(0))),
                StockScalarFunction.ofText(
                        "chr",
                        "The character with a code point.",
                        List.of(Signature.of(STRING, BIGINT)),
                        CharacterFunctions::character));
    }

    private static String capitalise(String text) {
        var result = new StringBuilder(text.length());
        boolean inWord = false;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int character = text.codePointAt(at);
            result.appendCodePoint(inWord ? Character.toLowerCase(character) : Character.toTitleCase(character));
            inWord = Character.isLetterOrDigit(character);
        }
        return result.toString();
    }

    private static String translate(String text, String from, String to) {
        var result = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int index = from.indexOf(text.codePointAt(at));
            if (index < 0) {
                result.appendCodePoint(text.codePointAt(at));
            } else {
                int position = from.codePointCount(0, index);
                result.append(TextSearchAndSliceFunctions.slice(to, position, position + 1L));
            }
        }
        return result.toString();
    }

    private static String character(ArgumentCursor row) {
        long code = row.getLong(0);
        if (code < 1 || code > Character.MAX_CODE_POINT || Character.getType((int) code) == Character.SURROGATE) {
            throw row.failure("no character has this code point; they run from 1 to 1114111, less the surrogates");
        }
        return Character.toString((int) code);
    }
}

package weir.functions.text;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.Optional;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.StockScalarFunction;

/** The functions that look into a text, or give a piece of it. */
public final class TextSearchAndSliceFunctions {
    private TextSearchAndSliceFunctions() {}

    public static List<StockScalarFunction> definitions() {
        Signature plain = Signature.of(STRING, STRING);
        Signature counted = Signature.of(STRING, STRING, BIGINT);
        List<Signature> trimming = List.of(plain, Signature.of(STRING, STRING, STRING));
        List<Signature> testing = List.of(Signature.of(BOOLEAN, STRING, STRING));
        StockScalarFunction length = StockScalarFunction.byRow(
                "length",
                "The number of characters in a text.",
                List.of(Signature.of(BIGINT, STRING)),
                (row, results) -> results.addLong(length(row.getString(0))));
        StockScalarFunction substring = StockScalarFunction.of(
                        "substring",
                        "The characters from a position on, or so many of them, or those that a pattern finds.",
                        List.of(
                                counted,
                                Signature.of(STRING, STRING, BIGINT, BIGINT),
                                Signature.of(STRING, STRING, STRING)),
                        site -> site.type(1) == STRING && site.constant(1).isPresent()
                                ? RegexFunctions.substring(site)
                                : site.byRow((row, results) -> results.addString(substring(row))))
                .objecting(arguments -> arguments.get(1).type() == STRING
                                && !arguments.get(1).equals(new Expression.Literal(null, STRING))
                        ? RegexFunctions.objectionToPattern(arguments)
                        : Optional.empty());
        StockScalarFunction trim = StockScalarFunction.ofText(
                "trim",
                "A text without spaces, or the given characters, at either end.",
                trimming,
                row -> trimEnd(trimStart(row.getString(0), row), row));
        List<Signature> searching = List.of(Signature.of(BIGINT, STRING, STRING));
        StockScalarFunction position = StockScalarFunction.byRow(
                "position",
                "Where the first text starts in the second, or 0.",
                searching,
                (row, results) -> results.addLong(position(row.getString(0), row.getString(1))));
        StockScalarFunction strpos = StockScalarFunction.byRow(
                "strpos",
                "Where the second text starts in the first, or 0.",
                searching,
                (row, results) -> results.addLong(position(row.getString(1), row.getString(0))));
        return List.of(
                length,
                length.alias("char_length"),
                length.alias("character_length"),
                substring,
                substring.alias("substr"),
                StockScalarFunction.ofText(
                        "overlay",
                        "A text with another in the place of its characters from a position on.",
                        List.of(
                                Signature.of(STRING, STRING, STRING, BIGINT),
                                Signature.of(STRING, STRING, STRING, BIGINT, BIGINT)),
                        TextSearchAndSliceFunctions::overlay),
                trim,
                trim.alias("btrim"),
                StockScalarFunction.ofText(
                        "ltrim",
                        "A text without spaces, or the given characters, at its start.",
                        trimming,
                        row -> trimStart(row.getString(0), row)),
                StockScalarFunction.ofText(
                        "rtrim",
                        "A text without spaces, or the given characters, at its end.",
                        trimming,
                        row -> trimEnd(row.getString(0), row)),
                StockScalarFunction.ofText(
                        "left",
                        "The first n characters, or for a negative n all but the last.",
                        List.of(counted),
                        TextSearchAndSliceFunctions::left),
                StockScalarFunction.ofText(
                        "right",
                        "The last n characters, or for a negative n all but the first.",
                        List.of(counted),
                        TextSearchAndSliceFunctions::right),
                StockScalarFunction.of(
                        "split_part",
                        "The nth field between delimiters, from the end if n is negative.",
                        List.of(Signature.of(STRING, STRING, STRING, BIGINT)),
                        site -> site.byDistinctText((row, results) -> results.addString(splitPart(row)))),
                position,
                position.alias("locate"),
                strpos,
                strpos.alias("instr"),
                StockScalarFunction.byRow(
                        "starts_with",
                        "Whether a text starts with another.",
                        testing,
                        (row, results) -> results.addBoolean(row.getString(0).startsWith(row.getString(1)))),
                StockScalarFunction.byRow(
                        "ends_with",
                        "Whether a text ends with another.",
                        testing,
                        (row, results) -> results.addBoolean(row.getString(0).endsWith(row.getString(1)))));
    }

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Those of the characters {@code [from, to)}, counted from 0, that the text has. */
    static String slice(String text, long from, long to) {
        int length = length(text);
        int start = (int) Math.max(0, Math.min(from, length));
        int end = (int) Math.max(start, Math.min(to, length));
        return length == text.length()
                ? text.substring(start, end)
                : text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
    }

    private static String substring(ArgumentCursor row) {
        long from = Math.max(row.getLong(1), -Long.MAX_VALUE) - 1;
        if (!row.has(2)) {
            return slice(row.getString(0), from, Long.MAX_VALUE);
        }
        long count = row.getLong(2);
        if (count < 0) {
            throw row.failure(
                    "the length must not be negative; LEFT with a negative number drops characters from the end");
        }
        return slice(row.getString(0), from, from > Long.MAX_VALUE - count ? Long.MAX_VALUE : from + count);
    }

    private static String overlay(ArgumentCursor row) {
        String text = row.getString(0);
        if (row.getLong(2) < 1) {
            throw row.failure("positions count from 1");
        }
        long from = Math.min(row.getLong(2) - 1, Integer.MAX_VALUE);
        long count = Math.min(row.has(3) ? row.getLong(3) : length(row.getString(1)), Integer.MAX_VALUE);
        return slice(text, 0, from) + row.getString(1) + slice(text, from + count, Long.MAX_VALUE);
    }

    private static String left(ArgumentCursor row) {
        long count = row.getLong(1);
        return slice(row.getString(0), 0, count >= 0 ? count : length(row.getString(0)) + count);
    }

    private static String right(ArgumentCursor row) {
        long count = Math.max(row.getLong(1), -Long.MAX_VALUE);
        return slice(row.getString(0), count >= 0 ? length(row.getString(0)) - count : -count, Long.MAX_VALUE);
    }

    private static String trimStart(String text, ArgumentCursor row) {
        int start = 0;
        while (start < text.length() && isTrimmed(text.codePointAt(start), row)) {
            start = text.offsetByCodePoints(start, 1);
        }
        return text.substring(start);
    }

    private static String trimEnd(String text, ArgumentCursor row) {
        int end = text.length();
        while (end > 0 && isTrimmed(text.codePointBefore(end), row)) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(0, end);
    }

    private static boolean isTrimmed(int character, ArgumentCursor row) {
        return row.has(1) ? row.getString(1).indexOf(character) >= 0 : character == ' ';
    }

    private static long position(String part, String text) {
        int index = text.indexOf(part);
        return index < 0 ? 0 : text.codePointCount(0, index) + 1L;
    }

    private static String splitPart(ArgumentCursor row) {
        String text = row.getString(0);
        String delimiter = row.getString(1);
        long field = row.getLong(2);
        if (field == 0) {
            throw row.failure("fields count from 1, or from -1 at the end");
        }
        long skipped = field > 0 ? field - 1 : occurrences(text, delimiter) + 1 + field;
        int start = 0;
        for (; skipped > 0 && start <= text.length(); skipped--) {
            start = fieldEnd(text, delimiter, start) + Math.max(1, delimiter.length());
        }
        return skipped < 0 || start > text.length() ? "" : text.substring(start, fieldEnd(text, delimiter, start));
    }

    private static int fieldEnd(String text, String delimiter, int start) {
        int end = delimiter.isEmpty() ? -1 : text.indexOf(delimiter, start);
        return end < 0 ? text.length() : end;
    }

    /** How often a part occurs without overlap. An empty one never does. */
    static long occurrences(String text, String part) {
        long count = 0;
        for (int at = fieldEnd(text, part, 0); at < text.length(); at = fieldEnd(text, part, at + part.length())) {
            count++;
        }
        return count;
    }
}

package weir.formats.csv;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;

/**
 * What the options say of a file's layout.
 *
 * @param separator null if it is to be found
 * @param quote a byte, or {@link #NO_QUOTE}
 * @param comment what starts a comment line, or empty if nothing does; null if it is to be found
 */
public record CsvOptions(
        @Nullable CsvSeparator separator,
        int quote,
        boolean header,
        long skip,
        @Nullable String comment,
        boolean ragged,
        boolean escapesFormulas) {
    public static final Parameter ESCAPE_FORMULAS = Parameter.withDefault(
            "escape_formulas",
            Parameter.Kind.BOOLEAN,
            "true",
            "whether a text that a spreadsheet would run gets a leading '");

    public static final Parameter DELIMITER = Parameter.optional(
            "delimiter",
            Parameter.Kind.TEXT,
            "what separates cells: a mark, 'tab', or 'whitespace' for aligned columns");
    public static final Parameter HEADER =
            Parameter.withDefault("header", Parameter.Kind.BOOLEAN, "true", "whether a line names the columns");

    static final int NO_QUOTE = 256;

    private static final Parameter QUOTE =
            Parameter.withDefault("quote", Parameter.Kind.TEXT, "\"", "the mark that encloses a cell, or '' for none");
    private static final Parameter SKIP =
            Parameter.withDefault("skip", Parameter.Kind.INTEGER, "0", "how many lines to pass over at the top");
    private static final Parameter COMMENT =
            Parameter.optional("comment", Parameter.Kind.TEXT, "what starts a comment line, or '' for nothing");
    private static final Parameter RAGGED = Parameter.withDefault(
            "ragged", Parameter.Kind.BOOLEAN, "false", "whether a row may have fewer or more cells than the header");

    public static final List<Parameter> ALL =
            List.of(DELIMITER, QUOTE, HEADER, SKIP, COMMENT, RAGGED, CsvUnpivot.PATTERN, CsvUnpivot.VALUE);

    static CsvOptions of(Options options) {
        String quote = options.text(QUOTE);
        if (!quote.matches("\\p{Punct}?")) {
            throw options.wrong(QUOTE, "one punctuation mark, or '' for none");
        }
        if (options.integer(SKIP) < 0) {
            throw options.wrong(SKIP, "0 or more");
        }
        return new CsvOptions(
                CsvSeparator.given(options).orElse(null),
                quote.isEmpty() ? NO_QUOTE : quote.charAt(0),
                options.flag(HEADER),
                options.integer(SKIP),
                options.has(COMMENT) ? options.text(COMMENT) : null,
                options.flag(RAGGED),
                options.flag(ESCAPE_FORMULAS));
    }

    List<CsvSeparator> separators() {
        return separator == null ? CsvSeparator.USUAL : List.of(separator);
    }

    /** What starts a line that is, or may be, a comment. */
    byte[] commentMark() {
        return (comment == null ? "#" : comment).getBytes(StandardCharsets.UTF_8);
    }
}

package weir.formats.csv;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import weir.api.plugin.Options;

/** What stands between the cells of a record. */
public record CsvSeparator(String text) {
    static final CsvSeparator COMMA = new CsvSeparator(",");
    static final CsvSeparator SEMICOLON = new CsvSeparator(";");
    static final CsvSeparator TAB = new CsvSeparator("\t");
    static final CsvSeparator BAR = new CsvSeparator("|");

    /** Any run of spaces and tabs. */
    static final CsvSeparator WHITESPACE = new CsvSeparator("");

    /** For a file of one column: nothing but a line's end. */
    static final CsvSeparator NONE = new CsvSeparator("\n");

    /** Those that are tried, the least likely to stand in a cell first. */
    static final List<CsvSeparator> USUAL = List.of(TAB, SEMICOLON, BAR, COMMA, WHITESPACE);

    public static Optional<CsvSeparator> given(Options options) {
        if (!options.has(CsvOptions.DELIMITER)) {
            return Optional.empty();
        }
        String text = options.text(CsvOptions.DELIMITER);
        if (text.isEmpty() || text.chars().anyMatch(letter -> letter == '\n' || letter == '\r' || letter == '"')) {
            throw options.wrong(CsvOptions.DELIMITER, "a mark such as ';', or 'tab' or 'whitespace'");
        }
        return Optional.of(
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "tab", "\\t" -> TAB;
                    case "whitespace" -> WHITESPACE;
                    case "comma" -> COMMA;
                    case "semicolon" -> SEMICOLON;
                    case "space" -> new CsvSeparator(" ");
                    default -> new CsvSeparator(text);
                });
    }

    /** Spreadsheets that write decimal commas put semicolons or tabs between cells. */
    boolean favorsDecimalPoint() {
        return !equals(SEMICOLON) && !equals(TAB);
    }
}

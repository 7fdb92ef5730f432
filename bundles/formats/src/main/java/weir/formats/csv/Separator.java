package weir.formats.csv;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import weir.api.plugin.Options;

/** What stands between the cells of a record. */
public record Separator(String text) {
    static final Separator COMMA = new Separator(",");
    static final Separator SEMICOLON = new Separator(";");
    static final Separator TAB = new Separator("\t");
    static final Separator BAR = new Separator("|");

    /** Any run of spaces and tabs. */
    static final Separator WHITESPACE = new Separator("");

    /** For a file of one column: nothing but a line's end. */
    static final Separator NONE = new Separator("\n");

    /** Those that are tried, the least likely to stand in a cell first. */
    static final List<Separator> USUAL = List.of(TAB, SEMICOLON, BAR, COMMA, WHITESPACE);

    public static Optional<Separator> given(Options options) {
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
                    case "space" -> new Separator(" ");
                    default -> new Separator(text);
                });
    }

    /** Spreadsheets that write decimal commas put semicolons or tabs between cells. */
    boolean favorsDecimalPoint() {
        return !equals(SEMICOLON) && !equals(TAB);
    }
}

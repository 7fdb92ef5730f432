package weir.formats.csv;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running a text, by an apostrophe that reading takes off again. */
public final class SpreadsheetFormulaEscaping {
    private static final String STARTS = "=+-@\t\r";
    private static final Pattern PLAIN_NUMBER = Pattern.compile("[-+](\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

    private SpreadsheetFormulaEscaping() {}

    public static String escape(String text) {
        // Letters come after all that can start one.
        return !text.isEmpty() && text.charAt(0) <= '@' && isFormula(text) ? "'" + text : text;
    }

    static String unescape(String cell) {
        return cell.startsWith("'") && isFormula(cell) ? cell.substring(1) : cell;
    }

    /** Apostrophes before it do not count, so that a text which looks escaped reads back as itself. */
    private static boolean isFormula(String text) {
        int start = 0;
        while (start < text.length() && text.charAt(start) == '\'') {
            start++;
        }
        return start < text.length()
                && STARTS.indexOf(text.charAt(start)) >= 0
                && !PLAIN_NUMBER.matcher(text).region(start, text.length()).matches();
    }
}

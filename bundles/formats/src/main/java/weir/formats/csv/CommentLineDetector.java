package weir.formats.csv;

import java.util.regex.Pattern;
import weir.api.problem.Warnings;
import weir.formats.text.CellBytes;
import weir.formats.text.TextBuffer;

/** Tells comment lines from rows. Unless the option names a mark, a # starts one only where it cannot start a value. */
final class CommentLineDetector {
    private static final Pattern SPREADSHEET_ERROR = Pattern.compile("#(N/A|NV|[A-Z/0]{3,8}[!?]|#{3,})");

    private final TextBuffer text;
    private final CsvLayout layout;
    private final Warnings warnings;
    private final byte[] mark;
    private final boolean markIsGiven;
    private final boolean startsWithText;

    /** @param startsWithText whether a row's first cell may be any text */
    CommentLineDetector(
            TextBuffer text, CsvOptions options, CsvLayout layout, boolean startsWithText, Warnings warnings) {
        this.text = text;
        this.layout = layout;
        this.startsWithText = startsWithText;
        this.warnings = warnings;
        mark = options.commentMark();
        markIsGiven = options.comment() != null;
    }

    /** Whether the record at the text's position, which has been split, is a comment. */
    boolean includes(CsvRecordSplitter record) {
        int start = text.position();
        if (mark.length == 0 || text.bytes()[start] != mark[0] || !text.startsWith(start, mark)) {
            return false;
        }
        if (markIsGiven) {
            return true;
        }
        boolean fits =
                !record.isMisquoted() && record.count() >= layout.fewestCells() && record.filled() <= layout.width();
        String first = record.texts().get(0);
        if (fits && SPREADSHEET_ERROR.matcher(first).matches()) {
            return false;
        }
        boolean isProse = first.startsWith("# ") || first.startsWith("##") || (first.equals("#") && !fits);
        if (startsWithText && !isProse && (fits || record.count() > 1)) {
            return false;
        }
        if (fits && !layout.headerIsComment()) {
            warnings.warn(
                    "comments that look like rows",
                    text.name() + ":" + text.line() + ": the line that starts with " + CellBytes.quoted(first)
                            + " is taken as a comment; set comment = '' if it is a row, or comment = '#' if it is not");
        }
        return true;
    }
}

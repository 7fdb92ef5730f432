package weir.formats.csv;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import weir.formats.text.TextBuffer;
import weir.formats.text.Utf8StringDecoder;

/** The lines at the top of a text, each of which can be split in several ways before any is settled on. */
final class CsvLeadingLines {
    private static final int MOST_LINES = 1000;
    private static final int MOST_BYTES = 2 << 20;
    private static final int WIDEST_OVER_SEVERAL_LINES = 4096;

    private final TextBuffer text;
    private final CsvOptions options;
    private final Map<CsvSeparator, CsvRecordSplitter> splitters = new HashMap<>();
    private final int start;
    private int visited;

    /** Passes over the lines that the options skip. */
    CsvLeadingLines(TextBuffer text, CsvOptions options) throws IOException {
        this.text = text;
        this.options = options;
        long left = options.skip();
        while (left > 0 && !text.isExhausted()) {
            if (hasLine()) {
                text.pass(text.lineEnd(), 0);
                left--;
            } else if (!text.hasEnded()) {
                text.refill();
            }
        }
        start = text.position();
    }

    /** Moves to the next line, or at first to the first. It waits for one only if it may. */
    boolean next(boolean mayWait) throws IOException {
        if (visited++ > 0) {
            text.pass(text.lineEnd(), 0);
        }
        while (!hasLine()) {
            if (text.hasEnded() || text.isTooLong(text.limit()) || !(mayWait || text.isReady())) {
                return false;
            }
            text.fill();
        }
        return visited <= MOST_LINES && text.position() - start < MOST_BYTES;
    }

    /** The length of the comment mark that starts the line, or 0. */
    int commentMark() {
        byte[] mark = options.commentMark();
        return text.startsWith(text.position(), mark) ? mark.length : 0;
    }

    /** Splits the record that starts so many bytes into the line. */
    CsvRecordSplitter split(CsvSeparator separator, int offset) throws IOException {
        CsvRecordSplitter splitter = splitters.computeIfAbsent(
                separator, wanted -> new CsvRecordSplitter(text, wanted, options.quote(), WIDEST_OVER_SEVERAL_LINES));
        while (!splitter.split(text.position() + offset)) {
            if (text.limit() - text.lineEnd() > MOST_BYTES || text.isTooLong(text.limit())) {
                splitter.cutToFirstLine();
                break;
            }
            text.fill();
        }
        return splitter;
    }

    /** Whether a separator is worth trying. Spaces are not, in a line that has a likelier one. */
    boolean suggests(CsvSeparator separator) {
        return options.separator() != null
                || !separator.equals(CsvSeparator.WHITESPACE)
                || line().chars().noneMatch(letter -> ",;|".indexOf(letter) >= 0);
    }

    String line() {
        return Utf8StringDecoder.lenient(text.bytes(), text.position(), text.lineEnd());
    }

    private boolean hasLine() {
        text.settle();
        return text.lineEnd() < text.limit() || (text.hasEnded() && !text.isExhausted());
    }
}

package weir.formats.csv;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weir.formats.text.CellBytes;
import weir.formats.text.EightByteWords;
import weir.formats.text.TextBuffer;

/**
 * Cuts the record at a buffer's position into cells, as RFC 4180 does, and leaves out the spaces around them. It works on
 * the bytes in place, which keeps a record's own text for a report. A record whose quotes make no sense ends with its
 * first line, so a stray quote costs one row and not those after it.
 */
final class CsvRecordSplitter {
    /** Cells past this are counted, but not kept. */
    static final int MOST_CELLS = 1 << 16;

    private final TextBuffer text;
    private final byte[] separator;
    private final boolean aligned;
    private final byte first;
    private final int quote;
    private final int widest;
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private boolean[] escaped = new boolean[16];
    private boolean[] quoted = new boolean[16];
    private int count;
    private int filled;
    private int end;
    private int innerLines;
    private boolean doubledQuotes;
    private boolean misquoted;

    /** @param widest with more cells than this, a record of several lines is taken to be misquoted */
    CsvRecordSplitter(TextBuffer text, CsvSeparator separator, int quote, int widest) {
        this.text = text;
        this.separator = separator.text().getBytes(StandardCharsets.UTF_8);
        this.quote = quote;
        this.widest = widest;
        aligned = separator.equals(CsvSeparator.WHITESPACE);
        first = aligned ? (byte) ' ' : this.separator[0];
    }

    /** Splits from a place in the record's first line. False if the bytes at hand do not hold all of the record. */
    boolean split(int from) {
        byte[] bytes = text.bytes();
        int limit = text.limit();
        count = 0;
        filled = 0;
        innerLines = 0;
        misquoted = false;
        int at = skipBlanks(bytes, from, limit);
        while (true) {
            if (at + 1 < limit && bytes[at] == '=' && bytes[at + 1] == quote && isLiteral(bytes, at + 2, limit)) {
                at++;
            }
            at = at < limit && bytes[at] == quote ? addQuoted(bytes, at + 1, limit) : addPlain(bytes, at, limit);
            if (at == limit || TextBuffer.isLineEnd(bytes[at]) || misquoted) {
                break;
            }
            at = skipBlanks(bytes, at + separator.length, limit);
            if (aligned && (at == limit || TextBuffer.isLineEnd(bytes[at]))) {
                break;
            }
        }
        end = at;
        if (!text.hasEnded() && (at == limit || (misquoted && at + separator.length > limit))) {
            return false;
        }
        if (misquoted) {
            cutToFirstLine();
        }
        return end < limit || text.hasEnded();
    }

    /** Gives up all but the first line of the record, whose cells then mean nothing. */
    void cutToFirstLine() {
        end = text.lineEnd();
        innerLines = 0;
        misquoted = true;
    }

    int count() {
        return count;
    }

    /** The number of cells up to the last that is not empty. */
    int filled() {
        return filled;
    }

    int end() {
        return end;
    }

    int innerLines() {
        return innerLines;
    }

    boolean isMisquoted() {
        return misquoted;
    }

    /** Points a cell at one of the record's, or at nothing if it has too few. */
    void select(int index, CellBytes cell) {
        byte[] bytes = text.bytes();
        if (index >= count) {
            cell.clear(CellBytes.CellKind.NULL);
        } else if (!escaped[index]) {
            cell.view(bytes, starts[index], ends[index]);
            if (quoted[index]) {
                cell.mark(CellBytes.CellKind.TEXT);
            }
        } else {
            cell.clear(CellBytes.CellKind.TEXT);
            for (int at = starts[index]; at < ends[index]; at += bytes[at] == quote ? 2 : 1) {
                cell.append(bytes[at]);
            }
            unwrapLiteral(cell);
        }
    }

    boolean isQuoted(int index) {
        return index < Math.min(count, MOST_CELLS) && quoted[index];
    }

    /** Whether a quoted text that starts at a place is all of its cell, as in the ="007" by which a spreadsheet keeps zeros. */
    private boolean isLiteral(byte[] bytes, int from, int limit) {
        int close = closingQuote(bytes, from, limit);
        if (close == limit || text.linesIn(from, close) > 0) {
            return false;
        }
        int after = aligned ? close + 1 : skipBlanks(bytes, close + 1, limit);
        return after == limit || TextBuffer.isLineEnd(bytes[after]) || isSeparatorAt(bytes, after);
    }

    /** The same within quotes. */
    private static void unwrapLiteral(CellBytes cell) {
        byte[] own = cell.bytes();
        int last = cell.to() - 1;
        if (last >= 2
                && own[0] == '='
                && own[1] == '"'
                && own[last] == '"'
                && IntStream.range(2, last).noneMatch(at -> own[at] == '"')) {
            cell.view(own, 2, last);
            cell.mark(CellBytes.CellKind.TEXT);
        }
    }

    List<String> texts() {
        var cell = new CellBytes();
        var texts = new ArrayList<String>();
        for (int index = 0; index < Math.min(count, MOST_CELLS); index++) {
            select(index, cell);
            texts.add(cell.toString());
        }
        return texts;
    }

    private int addPlain(byte[] bytes, int from, int limit) {
        int at = EightByteWords.findOrControl(bytes, from, limit, first);
        while (at < limit && !isSeparatorAt(bytes, at) && !TextBuffer.isLineEnd(bytes[at])) {
            at = EightByteWords.findOrControl(bytes, at + 1, limit, first);
        }
        int to = at;
        while (to > from && isBlank(bytes[to - 1])) {
            to--;
        }
        doubledQuotes = false;
        add(from, to, false);
        return at;
    }

    private int addQuoted(byte[] bytes, int from, int limit) {
        int close = closingQuote(bytes, from, limit);
        add(from, close, true);
        if (close == limit) {
            misquoted = true;
            return limit;
        }
        innerLines += text.linesIn(from, close);
        int at = aligned ? close + 1 : skipBlanks(bytes, close + 1, limit);
        boolean endsWell = at == limit || TextBuffer.isLineEnd(bytes[at]) || isSeparatorAt(bytes, at);
        misquoted = !endsWell || (innerLines > 0 && count > widest);
        return at;
    }

    private int closingQuote(byte[] bytes, int from, int limit) {
        doubledQuotes = false;
        int at = from;
        while (at < limit) {
            if (bytes[at] != quote) {
                at++;
            } else if (at + 1 < limit && bytes[at + 1] == quote) {
                doubledQuotes = true;
                at += 2;
            } else {
                break;
            }
        }
        return at;
    }

    private boolean isSeparatorAt(byte[] bytes, int at) {
        return aligned
                ? isBlank(bytes[at])
                : bytes[at] == first && (separator.length == 1 || text.startsWith(at, separator));
    }

    private int skipBlanks(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit && isBlank(bytes[at]) && (aligned || !isSeparatorAt(bytes, at))) {
            at++;
        }
        return at;
    }

    private static boolean isBlank(byte value) {
        return value == ' ' || value == '\t';
    }

    private void add(int from, int to, boolean inQuotes) {
        if (count < MOST_CELLS) {
            if (count == starts.length) {
                starts = Arrays.copyOf(starts, count * 2);
                ends = Arrays.copyOf(ends, count * 2);
                escaped = Arrays.copyOf(escaped, count * 2);
                quoted = Arrays.copyOf(quoted, count * 2);
            }
            starts[count] = from;
            ends[count] = to;
            escaped[count] = doubledQuotes;
            quoted[count] = inQuotes;
        }
        count++;
        filled = to > from ? count : filled;
    }
}

package weir.formats.csv;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import weir.formats.chunk.ByteChunk;
import weir.formats.chunk.ChunkCellOffsets;
import weir.formats.text.CellBytes;
import weir.formats.text.EightByteWords;

/** Cuts a chunk into cells if it has no quotes, and every line in it is a row of the header's width. */
final class UnquotedCsvLineSplitter implements ChunkCellOffsets.CellSplitter {
    private static final byte BYTE_ORDER_MARK_START = (byte) 0xEF;

    /** How many bytes are scanned between two looks at the room for marks. */
    private static final int STRETCH = 2048;

    private final byte separator;
    private final byte quote;
    private final int width;
    private final byte[] header;
    private final byte[] commentMark;
    private final int longestRecord;
    private final @Nullable RepeatedHeaderDetector headers;

    /** @param headers null if a column that is no text would decline a header */
    UnquotedCsvLineSplitter(
            byte separator,
            CsvOptions options,
            int width,
            byte[] header,
            int longestRecord,
            @Nullable RepeatedHeaderDetector headers) {
        this.headers = headers;
        this.separator = separator;
        this.width = width;
        this.header = header;
        this.longestRecord = longestRecord;
        quote = (byte) options.quote();
        commentMark = options.commentMark();
    }

    @Override
    public @Nullable ChunkCellOffsets cut(ByteChunk chunk) {
        byte[] bytes = chunk.bytes();
        int length = chunk.length();
        Arrays.fill(bytes, length, length + Long.BYTES, (byte) -1);
        var scan = new ChunkScan();
        for (int from = 0; from < length && scan.quotes == 0; from += STRETCH) {
            scan.mark(
                    bytes, from, Math.min(length, from + STRETCH), chunk.marks(scan.cells + STRETCH + 2 * Long.BYTES));
        }
        if (scan.quotes != 0
                || scan.cells != (long) scan.lines * width
                || (scan.returns != 0 && scan.returns != scan.lines)) {
            return null;
        }
        int[] marks = chunk.marks(1);
        marks[0] = -1;
        var grid = new ChunkCellOffsets(bytes, marks, scan.lines, width, scan.returns != 0, new BitSet());
        for (int row = 0; row < scan.lines; row++) {
            if (!isRow(bytes, grid.from(row, 0), grid.end(row), marks[(row + 1) * width])) {
                return null;
            }
        }
        return headers != null && hasName(grid, headers) ? null : grid;
    }

    private boolean hasName(ChunkCellOffsets grid, RepeatedHeaderDetector names) {
        var view = new CellBytes();
        for (int row = 0; row < grid.rows(); row++) {
            for (int cell = 0; cell < width; cell++) {
                grid.select(row, cell, view);
                if (names.mayBeName(view.bytes(), view.from(), view.to())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** @param end where its text should end, which is at its last mark or at a carriage return before that */
    private boolean isRow(byte[] bytes, int start, int end, int lastMark) {
        if (end <= start
                || end - start > longestRecord
                || bytes[lastMark] != '\n'
                || (end < lastMark && bytes[end] != '\r')) {
            return false;
        }
        if (bytes[start] == BYTE_ORDER_MARK_START || (commentMark.length > 0 && bytes[start] == commentMark[0])) {
            return false;
        }
        int filled = start;
        while (filled < end && (bytes[filled] == separator || bytes[filled] == ' ' || bytes[filled] == '\t')) {
            filled++;
        }
        return filled < end
                && (end - start != header.length || !Arrays.equals(bytes, start, end, header, 0, header.length));
    }

    /** What has been found in one chunk so far. */
    private final class ChunkScan {
        int cells;
        int lines;
        int returns;
        long quotes;

        void mark(byte[] bytes, int from, int to, int[] marks) {
            long separators = EightByteWords.filledWith(separator);
            long quoting = EightByteWords.filledWith(quote);
            int count = cells;
            int feeds = 0;
            int carriages = 0;
            long quoted = 0;
            for (int at = from; at < to; at += Long.BYTES) {
                long word = EightByteWords.at(bytes, at);
                long ends = EightByteWords.matches(word, EightByteWords.filledWith((byte) '\n'));
                long hits = ends | EightByteWords.matches(word, separators);
                feeds += Long.bitCount(ends);
                carriages += Long.bitCount(EightByteWords.matches(word, EightByteWords.filledWith((byte) '\r')));
                quoted |= EightByteWords.matches(word, quoting);
                // Two marks are written whether they are there or not, which spares most words a branch.
                int found = Long.bitCount(hits);
                marks[count + 1] = at + (Long.numberOfTrailingZeros(hits) >>> 3);
                hits &= hits - 1;
                marks[count + 2] = at + (Long.numberOfTrailingZeros(hits) >>> 3);
                if (found > 2) {
                    markRest(hits & (hits - 1), at, marks, count + 3);
                }
                count += found;
            }
            cells = count;
            lines += feeds;
            returns += carriages;
            quotes = quoted;
        }

        private static void markRest(long hits, int at, int[] marks, int first) {
            int next = first;
            for (long left = hits; left != 0; left &= left - 1) {
                marks[next++] = at + (Long.numberOfTrailingZeros(left) >>> 3);
            }
        }
    }
}

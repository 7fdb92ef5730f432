package weir.formats.json;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.formats.chunk.ByteChunk;
import weir.formats.chunk.ChunkCellOffsets;
import weir.formats.text.CellBytes;
import weir.formats.text.EightByteWords;
import weir.formats.text.Utf8StringDecoder;

/**
 * Finds the values in a chunk of JSON Lines that differ from one sound record in their plain values alone, as those of one program do. No
 * parser is needed for them. Each path has a cell, with one that means nothing on either side.
 */
final class UniformJsonLineSplitter implements ChunkCellOffsets.CellSplitter {
    private static final int NO = -1;
    private static final int LONGEST_NUMBER = 100;
    private static final byte[] NULL = "null".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] TRUE = "true".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] FALSE = "false".getBytes(StandardCharsets.US_ASCII);

    /** What stands before each value, and after the last. */
    private final byte[][] between;

    /** For each path, the number of its value, or {@link #NO}. */
    private final int[] valueOfPath;

    private final int longestLine;

    private UniformJsonLineSplitter(byte[][] between, int[] valueOfPath, int longestLine) {
        this.between = between;
        this.valueOfPath = valueOfPath;
        this.longestLine = longestLine;
    }

    /** Empty if a path leads to an object or an array. It has the paths read a copy of the record whose values are their own numbers. */
    static Optional<ChunkCellOffsets.CellSplitter> like(byte[] record, JsonPathValues paths, int longestLine) {
        List<byte[]> between = aroundValues(record);
        var numbered = new CellBytes();
        numbered.clear(CellBytes.CellKind.TEXT);
        for (int value = 0; value < between.size(); value++) {
            byte[] number = (value == 0 ? "" : String.valueOf(value - 1)).getBytes(StandardCharsets.US_ASCII);
            numbered.append(number, 0, number.length);
            numbered.append(between.get(value), 0, between.get(value).length);
        }
        if (paths.read(numbered.bytes(), 0, numbered.to()) != null) {
            return Optional.empty();
        }
        var valueOfPath = new int[paths.size()];
        var cell = new CellBytes();
        for (int path = 0; path < valueOfPath.length; path++) {
            paths.select(path, cell);
            if (cell.kind() == CellBytes.CellKind.TEXT) {
                return Optional.empty();
            }
            valueOfPath[path] = cell.kind() == CellBytes.CellKind.NULL ? NO : Integer.parseInt(cell.toString());
        }
        return Optional.of(new UniformJsonLineSplitter(between.toArray(byte[][]::new), valueOfPath, longestLine));
    }

    static int cellOf(int path) {
        return 2 * path + 1;
    }

    private static List<byte[]> aroundValues(byte[] record) {
        var between = new ArrayList<byte[]>();
        int from = 0;
        for (int at = 0; at < record.length; ) {
            boolean isMark = "{}[],: \t".indexOf(record[at]) >= 0;
            int end = isMark ? at + 1 : JsonValueScanner.valueEnd(record, at, record.length);
            if (!isMark && record[JsonValueScanner.skipSpace(record, end, record.length)] != ':') {
                between.add(Arrays.copyOfRange(record, from, at));
                from = end;
            }
            at = end;
        }
        between.add(Arrays.copyOfRange(record, from, record.length));
        return between;
    }

    @Override
    public @Nullable ChunkCellOffsets cut(ByteChunk chunk) {
        byte[] bytes = chunk.bytes();
        int limit = chunk.length();
        if (EightByteWords.findHigh(bytes, 0, limit) < limit && Utf8StringDecoder.decode(bytes, 0, limit) == null) {
            return null;
        }
        boolean crlf = limit > 1 && bytes[limit - 2] == '\r';
        int width = cellOf(valueOfPath.length);
        var bounds = new int[2 * between.length];
        var quoted = new boolean[valueOfPath.length];
        int[] marks = chunk.marks(1);
        marks[0] = -1;
        int rows = 0;
        for (int start = 0; start < limit; rows++) {
            int end = findValues(bytes, start, limit, bounds);
            end = crlf && end != NO ? (bytes[end] == '\r' ? end + 1 : NO) : end;
            marks = chunk.marks((rows + 1) * width + 1);
            if (end == NO
                    || bytes[end] != '\n'
                    || end - start >= longestLine
                    || !mark(bytes, bounds, marks, rows * width, quoted)) {
                return null;
            }
            marks[(rows + 1) * width] = end;
            start = end + 1;
        }
        var unquoted = new BitSet();
        for (int path = 0; path < quoted.length; path++) {
            unquoted.set(cellOf(path), !quoted[path]);
        }
        return new ChunkCellOffsets(bytes, marks, rows, width, crlf, unquoted);
    }

    /** Notes where each value of a line starts and ends, and gives the end of the record. The chunk ends with a line feed. */
    private int findValues(byte[] bytes, int start, int limit, int[] bounds) {
        int at = start;
        for (int value = 0; at != NO && isAt(between[value], bytes, at, limit); value++) {
            at += between[value].length;
            if (value == between.length - 1) {
                return at;
            }
            bounds[2 * value] = at;
            at = bytes[at] == '"' ? stringEnd(bytes, at) : wordEnd(bytes, at, limit);
            bounds[2 * value + 1] = at;
        }
        return NO;
    }

    /** False at a text that a grid would not give as it is: an empty one, or one with a space at either end. */
    private boolean mark(byte[] bytes, int[] bounds, int[] marks, int first, boolean[] quoted) {
        for (int path = 0; path < valueOfPath.length; path++) {
            int value = valueOfPath[path];
            int from = value == NO ? 0 : bounds[2 * value];
            int to = value == NO || bytes[from] == NULL[0] ? from : bounds[2 * value + 1];
            if (to > from && bytes[from] == '"') {
                quoted[path] = true;
                if (++from == --to || bytes[from] == ' ' || bytes[to - 1] == ' ') {
                    return false;
                }
            }
            marks[first + cellOf(path)] = from - 1;
            marks[first + cellOf(path) + 1] = to;
        }
        return true;
    }

    private static boolean isAt(byte[] text, byte[] bytes, int at, int limit) {
        return at + text.length < limit && Arrays.equals(bytes, at, at + text.length, text, 0, text.length);
    }

    /** Of one with no escape. */
    private static int stringEnd(byte[] bytes, int from) {
        int at = EightByteWords.findQuoteOrEscape(bytes, from + 1);
        return bytes[at] == '"' ? at + 1 : NO;
    }

    private static int wordEnd(byte[] bytes, int from, int limit) {
        if (bytes[from] > '9') {
            byte[] word = bytes[from] == NULL[0] ? NULL : bytes[from] == TRUE[0] ? TRUE : FALSE;
            return isAt(word, bytes, from, limit) ? from + word.length : NO;
        }
        int at = bytes[from] == '-' ? from + 1 : from;
        at = bytes[at] == '0' ? at + 1 : digitsEnd(bytes, at);
        if (at != NO && bytes[at] == '.') {
            at = digitsEnd(bytes, at + 1);
        }
        if (at != NO && (bytes[at] == 'e' || bytes[at] == 'E')) {
            at = digitsEnd(bytes, at + (bytes[at + 1] == '-' || bytes[at + 1] == '+' ? 2 : 1));
        }
        return at - from > LONGEST_NUMBER ? NO : at;
    }

    /** There must be at least one. */
    private static int digitsEnd(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at == from ? NO : at;
    }
}

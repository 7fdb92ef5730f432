package weir.formats.text;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Function;
import weir.api.problem.RunException;

/** The bytes of an input that are at hand, with a position among them and the number of its line. */
public final class TextBuffer implements Closeable {
    private static final int FIRST_CAPACITY = 16 << 10;
    private static final int WORKING_CAPACITY = 512 << 10;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final String name;

    private final boolean live;
    private final int longestRecord;
    private InputStream in;
    private byte[] bytes = new byte[FIRST_CAPACITY];
    private int position;
    private int limit;
    private long line = 1;
    private boolean afterReturn;
    private boolean ended;
    private boolean skipsLine;

    /** A place to come back to, until {@link #refill}. */
    public record BufferPosition(int position, long line, boolean afterReturn) {}

    TextBuffer(String name, InputStream in, int longestRecord, boolean live) {
        this.name = name;
        this.in = in;
        this.live = live;
        this.longestRecord = longestRecord;
    }

    public String name() {
        return name;
    }

    /** Whether it cannot be mended and read again, so that a bad record must cost no other. */
    public boolean isLive() {
        return live;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int position() {
        return position;
    }

    public int limit() {
        return limit;
    }

    /** In bytes. */
    public int longestRecord() {
        return longestRecord;
    }

    public long line() {
        return line;
    }

    /** Whether no bytes will follow those at hand. */
    public boolean hasEnded() {
        return ended;
    }

    public boolean isExhausted() {
        return ended && position == limit;
    }

    /** Whether more bytes can be had without waiting. */
    public boolean isReady() throws IOException {
        return in.available() > 0;
    }

    /** Passes over what is no part of a record: the second half of a CRLF, and a byte-order mark, even of a file joined on. */
    public void settle() {
        if (skipsLine) {
            position = lineEnd();
            skipsLine = position == limit;
            pass(position, 0);
        }
        if (afterReturn && position < limit) {
            position += bytes[position] == '\n' ? 1 : 0;
            afterReturn = false;
        }
        if (position < limit && bytes[position] == BYTE_ORDER_MARK[0] && startsWith(position, BYTE_ORDER_MARK)) {
            position += BYTE_ORDER_MARK.length;
        }
    }

    public boolean startsWith(int at, byte[] prefix) {
        return at + prefix.length <= limit && Arrays.equals(bytes, at, at + prefix.length, prefix, 0, prefix.length);
    }

    public static boolean isLineEnd(byte value) {
        return value == '\n' || value == '\r';
    }

    /** Where the line at the position ends, or else the limit. */
    public int lineEnd() {
        return lineEnd(position, limit);
    }

    /** How many lines end in a range. */
    public int linesIn(int from, int to) {
        int lines = 0;
        for (int at = lineEnd(from, to); at < to; at = lineEnd(at + 1, to)) {
            if (bytes[at] == '\n' || at + 1 == to || bytes[at + 1] != '\n') {
                lines++;
            }
        }
        return lines;
    }

    /** Moves past a record in which so many lines end, and past the line end that follows it, if one does. */
    public void pass(int end, int innerLines) {
        if (!live) {
            checkLength(end);
        }
        position = end;
        line += innerLines;
        if (end < limit && isLineEnd(bytes[end])) {
            afterReturn = bytes[position++] == '\r';
            line++;
        }
    }

    /** Whether a live input's record, from the position to a place, is to be given up for its length. */
    public boolean isTooLong(int end) {
        return live && end - position > longestRecord;
    }

    /** What is wrong with such a record. */
    public String tooLong() {
        return "it is longer than max_record_size, which is " + longestRecord
                + " bytes; look for a quote or a bracket that is not closed, or raise that setting";
    }

    /** Moves past the line at the position, and passes over what is yet to come of it. */
    public void passLine() {
        int end = lineEnd();
        skipsLine = end == limit;
        pass(end, 0);
    }

    /** Counts whole lines that followed those at hand, and were read elsewhere. */
    public void passLines(int count) {
        line += count;
        afterReturn = false;
    }

    /** From now on it gets its bytes through a stream that wraps the present one. */
    public <S extends InputStream> S divert(Function<InputStream, S> wrapper) {
        S wrapped = wrapper.apply(in);
        in = wrapped;
        return wrapped;
    }

    public BufferPosition mark() {
        return new BufferPosition(position, line, afterReturn);
    }

    public void reset(BufferPosition mark) {
        position = mark.position;
        line = mark.line;
        afterReturn = mark.afterReturn;
    }

    /** Forgets all before the position, which moves the rest, and waits for more. */
    public void refill() throws IOException {
        byte[] old = bytes;
        if (limit == old.length && old.length < WORKING_CAPACITY) {
            bytes = new byte[old.length * 2];
        }
        System.arraycopy(old, position, bytes, 0, limit - position);
        limit -= position;
        position = 0;
        fill();
    }

    /** Waits for more of the record at the position, or for the end. What is at hand keeps its place. */
    public void fill() throws IOException {
        checkLength(limit);
        if (limit == bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(limit * 2L, (long) position + longestRecord + FIRST_CAPACITY));
        }
        do {
            int count = in.read(bytes, limit, bytes.length - limit);
            ended = count < 0;
            limit += Math.max(0, count);
        } while (!ended && limit < bytes.length && isReady());
    }

    /** The error for something at a line that ends the reading. */
    public RunException failure(long atLine, String message) {
        return new RunException(name + ":" + atLine + ": " + message);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private int lineEnd(int from, int to) {
        int at = EightByteWords.findOrControl(bytes, from, to, (byte) '\n');
        while (at < to && !isLineEnd(bytes[at])) {
            at = EightByteWords.findOrControl(bytes, at + 1, to, (byte) '\n');
        }
        return at;
    }

    private void checkLength(int end) {
        if (end - position > longestRecord) {
            throw failure(
                    line,
                    "the record that starts here is longer than max_record_size, which is " + longestRecord + " bytes; "
                            + (lineEnd() < end ? "look for a quote or a bracket that is not closed, or " : "")
                            + "raise that setting");
        }
    }
}

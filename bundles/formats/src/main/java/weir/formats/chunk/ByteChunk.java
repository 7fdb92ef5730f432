package weir.formats.chunk;

import java.util.Arrays;

/** Consecutive bytes of an input, in a buffer that is used again. One thread at a time works on it. */
public final class ByteChunk {
    /** Lets a whole word be read at any byte. */
    private static final int PADDING = Long.BYTES;

    private final byte[] bytes;
    private int[] marks = {};
    private int length;

    ByteChunk(int capacity) {
        bytes = new byte[capacity + PADDING];
    }

    /** They may be overwritten from {@link #length} on. */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    /** Room for at least so many places. It keeps what was in it. */
    public int[] marks(int least) {
        if (marks.length < least) {
            marks = Arrays.copyOf(marks, 2 * least);
        }
        return marks;
    }

    void setLength(int newLength) {
        length = newLength;
    }

    boolean endsWithLineFeed() {
        return length > 0 && bytes[length - 1] == '\n';
    }
}

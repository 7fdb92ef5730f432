package weir.files.read;

import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Keeps track of the last line of a text, so that its end is not taken for the end of that line. */
final class LastLineTracker {
    private static final int MOST_KEPT = 4096;

    private final ByteArrayOutputStream rest = new ByteArrayOutputStream();
    private long number = 1;

    /** The text has ended within a line. */
    static final class UnfinishedException extends IOException {
        private static final long serialVersionUID = 1;
    }

    /** The same bytes. They end with an {@link UnfinishedException} if their last line is unfinished. */
    InputStream watch(InputStream text) {
        return new FilterInputStream(text) {
            @Override
            public int read() throws IOException {
                var one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = in.read(into, offset, length);
                if (count < 0 && isUnfinished()) {
                    throw new UnfinishedException();
                }
                note(into, offset, offset + count);
                return count;
            }

            /** An archive always claims to have more, and a decoder would wait for that with whole records in hand. */
            @Override
            public int available() {
                return 0;
            }
        };
    }

    long number() {
        return number;
    }

    /** Spaces do not count, nor does the second byte of a line end in UTF-16. */
    boolean isUnfinished() {
        return rest().chars().anyMatch(letter -> letter > ' ');
    }

    /** The start of the last line. */
    String rest() {
        return rest.toString(StandardCharsets.UTF_8);
    }

    private void note(byte[] bytes, int from, int to) {
        int start = from;
        for (int at = from; at < to; at++) {
            if (bytes[at] == '\n' || bytes[at] == '\r') {
                start = at + 1;
                number += bytes[at] == '\n' ? 1 : 0;
            }
        }
        if (start > from) {
            rest.reset();
        }
        if (start < to) {
            rest.write(bytes, start, Math.min(to - start, MOST_KEPT - rest.size()));
        }
    }
}

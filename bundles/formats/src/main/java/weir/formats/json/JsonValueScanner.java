package weir.formats.json;

import weir.formats.text.TextBuffer;

/** Finds the end of a JSON value by its quotes and brackets alone. */
final class JsonValueScanner {
    /** The value goes on past the bytes that were given. */
    static final int OPEN = -1;

    /** A string in the value runs into a line's end. */
    static final int BROKEN = -2;

    private JsonValueScanner() {}

    /** The position after the value that starts at {@code from}, or {@link #OPEN} or {@link #BROKEN}. */
    static int valueEnd(byte[] bytes, int from, int limit) {
        if (bytes[from] == '"') {
            return stringEnd(bytes, from, limit);
        }
        if (bytes[from] != '{' && bytes[from] != '[') {
            return wordEnd(bytes, from, limit);
        }
        int depth = 0;
        int at = from;
        while (at >= 0 && at < limit) {
            byte next = bytes[at];
            at = next == '"' ? stringEnd(bytes, at, limit) : at + 1;
            if (next == '{' || next == '[') {
                depth++;
            } else if ((next == '}' || next == ']') && --depth == 0) {
                return at;
            }
        }
        return at == BROKEN ? BROKEN : OPEN;
    }

    /** The first position that holds no white space, or else the limit. */
    static int skipSpace(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit && isSpace(bytes[at])) {
            at++;
        }
        return at;
    }

    /** Moves a text past white space. False if nothing else is at hand. */
    static boolean skipSpace(TextBuffer text) {
        for (text.settle(); text.position() < text.limit(); text.settle()) {
            byte next = text.bytes()[text.position()];
            if (!isSpace(next)) {
                return true;
            }
            text.pass(text.position() + (TextBuffer.isLineEnd(next) ? 0 : 1), 0);
        }
        return false;
    }

    private static int stringEnd(byte[] bytes, int from, int limit) {
        for (int at = from + 1; at < limit; at += bytes[at] == '\\' ? 2 : 1) {
            if (bytes[at] == '"') {
                return at + 1;
            }
            if (TextBuffer.isLineEnd(bytes[at])) {
                return BROKEN;
            }
        }
        return OPEN;
    }

    private static int wordEnd(byte[] bytes, int from, int limit) {
        for (int at = from + 1; at < limit; at++) {
            if (isSpace(bytes[at]) || ",:\"[]{}".indexOf(bytes[at]) >= 0) {
                return at;
            }
        }
        return OPEN;
    }

    private static boolean isSpace(byte value) {
        return value == ' ' || value == '\t' || TextBuffer.isLineEnd(value);
    }
}

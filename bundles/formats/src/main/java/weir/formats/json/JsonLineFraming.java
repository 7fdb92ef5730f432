package weir.formats.json;

import weir.formats.text.TextBuffer;

/** A record on each line, so that a damaged one costs no other. Whole objects may also share a line. */
final class JsonLineFraming implements JsonFraming {
    private final TextBuffer text;

    /** What is left of the line at hand, which spares a line of many objects from being searched for each. */
    private int restOfLine;

    JsonLineFraming(TextBuffer text) {
        this.text = text;
    }

    @Override
    public int nextEnd() {
        if (!JsonValueScanner.skipSpace(text)) {
            return NONE;
        }
        byte[] bytes = text.bytes();
        int lineEnd = restOfLine > 0 ? text.position() + restOfLine : text.lineEnd();
        if (lineEnd == text.limit() && !text.hasEnded()) {
            return text.isTooLong(lineEnd) ? lineEnd : NONE;
        }
        int end = JsonValueScanner.valueEnd(bytes, text.position(), lineEnd);
        int next = end < 0 ? lineEnd : JsonValueScanner.skipSpace(bytes, end, lineEnd);
        boolean shared = next < lineEnd && bytes[text.position()] == '{' && bytes[next] == '{';
        restOfLine = shared ? lineEnd - next : 0;
        return shared ? end : lineEnd;
    }

    @Override
    public void pass(TextBuffer same, int end) {
        if (end == text.limit()) {
            text.passLine();
        } else {
            text.pass(end, 0);
        }
    }
}

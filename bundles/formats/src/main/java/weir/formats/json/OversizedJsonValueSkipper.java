package weir.formats.json;

/** The rest of an object, an array or a string that is too long to keep. It is passed over as its bytes come. */
final class OversizedJsonValueSkipper {
    private int depth;
    private boolean inString;
    private boolean escaped;

    /** The position after the value, or {@link JsonValueScanner#OPEN} if it goes on past these bytes. */
    int end(byte[] bytes, int from, int limit) {
        for (int at = from; at < limit; at++) {
            byte next = bytes[at];
            if (inString) {
                inString = escaped || next != '"';
                escaped = !escaped && next == '\\';
            } else {
                inString = next == '"';
                depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
            }
            if (depth == 0 && !inString) {
                return at + 1;
            }
        }
        return JsonValueScanner.OPEN;
    }
}

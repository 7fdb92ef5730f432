package weir.formats.text;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import weir.api.problem.NameSuggestion;

/** A view of one value's bytes, which holds until it is pointed at the next. */
public final class CellBytes {
    private static final int LONGEST_QUOTED = 80;
    private static final int MOST_LISTED = 20;

    /** What the file says of a value, besides its text. */
    public enum CellKind {
        TEXT,
        /** A number in a notation whose decimal mark is always a point. */
        NUMBER,
        NULL,
        /** Joined from several parts, of which some were empty. */
        INCOMPLETE
    }

    private byte[] own = {};
    private byte[] bytes = own;
    private int from;
    private int to;
    private CellKind kind = CellKind.NULL;

    public byte[] bytes() {
        return bytes;
    }

    public int from() {
        return from;
    }

    public int to() {
        return to;
    }

    public int length() {
        return to - from;
    }

    public CellKind kind() {
        return kind;
    }

    /** Views a range, which is NULL if it is empty. */
    public void view(byte[] source, int start, int end) {
        bytes = source;
        from = start;
        to = end;
        kind = start == end ? CellKind.NULL : CellKind.TEXT;
    }

    public void view(CellBytes other) {
        view(other.bytes, other.from, other.to);
        kind = other.kind;
    }

    public void mark(CellKind newKind) {
        kind = newKind;
    }

    /** Starts a value of its own, to append to. */
    public void clear(CellKind newKind) {
        view(own, 0, 0);
        kind = newKind;
    }

    public void append(byte value) {
        if (to == own.length) {
            own = Arrays.copyOf(own, Math.max(32, to * 2));
            bytes = own;
        }
        own[to++] = value;
    }

    public void append(byte[] source, int start, int end) {
        for (int at = start; at < end; at++) {
            append(source[at]);
        }
    }

    /** Leaves out the white space at either end. */
    public void trim() {
        while (from < to && isSpace(bytes[from])) {
            from++;
        }
        while (from < to && isSpace(bytes[to - 1])) {
            to--;
        }
    }

    public boolean is(byte[] text) {
        return Arrays.equals(bytes, from, to, text, 0, text.length);
    }

    /** Whether it is this word, given in lower-case ASCII, in any letter case. */
    public boolean isWord(String word) {
        if (length() != word.length()) {
            return false;
        }
        for (int index = 0; index < word.length(); index++) {
            if (Character.toLowerCase((char) bytes[from + index]) != word.charAt(index)) {
                return false;
            }
        }
        return true;
    }

    /** For a message. */
    public String quoted() {
        return quoted(toString());
    }

    /** A text for a message: in quotes, cut short, and with nothing that a terminal would obey. */
    public static String quoted(String text) {
        String shown = text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
        return "'" + ControlCharacterEscaping.of(shown) + "'";
    }

    /** Some texts for a message, each quoted, and no more than can be taken in. */
    public static String listed(List<String> texts) {
        return texts.stream().limit(MOST_LISTED).map(CellBytes::quoted).collect(joining(", "))
                + (texts.size() > MOST_LISTED ? " and " + (texts.size() - MOST_LISTED) + " more" : "");
    }

    /** A name that was not found, for a message, with the nearest that was. */
    public static String quotedAmong(String name, List<String> found) {
        return quoted(name)
                + NameSuggestion.nearest(name, found)
                        .map(near -> " (did you mean " + quoted(near) + "?)")
                        .orElse("");
    }

    @Override
    public String toString() {
        return Utf8StringDecoder.lenient(bytes, from, to);
    }

    private static boolean isSpace(byte value) {
        return value == ' ' || value == '\t' || value == '\r' || value == '\n';
    }
}

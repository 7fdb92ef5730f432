package weir.formats.time;

import java.util.Locale;
import weir.formats.text.CellBytes;
import weir.formats.text.Utf8StringDecoder;

/** A position in a cell, from which the parts of a time are taken one by one. */
final class TimeTextCursor {
    private byte[] bytes = {};
    private int at;
    private int end;

    void start(CellBytes cell) {
        bytes = cell.bytes();
        at = cell.from();
        end = cell.to();
    }

    boolean isDone() {
        return at == end;
    }

    /** The next byte, or zero at the end. */
    byte peek() {
        return at < end ? bytes[at] : 0;
    }

    boolean take(int expected) {
        boolean found = at < end && bytes[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** Takes a word, given in lower-case ASCII, in any letter case. */
    boolean take(String word) {
        for (int index = 0; index < word.length(); index++) {
            if (at + index == end || Character.toLowerCase((char) bytes[at + index]) != word.charAt(index)) {
                return false;
            }
        }
        at += word.length();
        return true;
    }

    /** Takes spaces, also the narrow one that some systems put before AM. */
    void skipSpaces() {
        while (at < end) {
            if (bytes[at] == (byte) 0xE2
                    && at + 2 < end
                    && bytes[at + 1] == (byte) 0x80
                    && bytes[at + 2] == (byte) 0xAF) {
                at += 3;
            } else if (!take(' ')) {
                return;
            }
        }
    }

    void skipAny(String bytesToSkip) {
        while (at < end && bytesToSkip.indexOf(bytes[at]) >= 0) {
            at++;
        }
    }

    /** Takes all that is left, if it stands in square brackets. */
    void skipBracketedRest() {
        at = peek() == '[' && bytes[end - 1] == ']' ? end : at;
    }

    int digitsAhead() {
        int ahead = at;
        while (ahead < end && bytes[ahead] >= '0' && bytes[ahead] <= '9') {
            ahead++;
        }
        return ahead - at;
    }

    /** Takes so many digits, which must be there. */
    int number(int digits) {
        int value = 0;
        for (int left = digits; left > 0; left--) {
            value = value * 10 + (bytes[at++] - '0');
        }
        return value;
    }

    /** Takes a run of digits; -1 if it is shorter or longer than it may be. */
    int number(int fewest, int most) {
        int digits = digitsAhead();
        return digits < fewest || digits > most ? -1 : number(digits);
    }

    boolean isAtWord() {
        return at < end && (bytes[at] < 0 || Character.isLetter(bytes[at]));
    }

    /** Takes a run of letters, and gives it in lower case. */
    String word() {
        int from = at;
        while (isAtWord()) {
            at++;
        }
        return Utf8StringDecoder.lenient(bytes, from, at).toLowerCase(Locale.ROOT);
    }
}

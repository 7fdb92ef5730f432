package weir.engine.planner.script;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import weir.support.script.PlanTemplateWithConstants;

/**
 * A select's text, cut at the plain texts and whole numbers that follow a comparison or stand in an IN list. It knows too little of the
 * language to be sure that each is a constant, which binding must show.
 *
 * @param pieces what lies around the constants, their quotes included
 * @param constants each a String or a Long
 */
record ParameterisedSelectText(List<String> pieces, List<Object> constants) {
    static ParameterisedSelectText of(String text) {
        var pieces = new ArrayList<String>();
        var constants = new ArrayList<Object>();
        int pieceStart = 0;
        boolean inList = false;
        boolean expected = false;
        for (int at = 0, end; at < text.length(); at = end) {
            char first = text.charAt(at);
            end = endOfToken(text, at);
            if (expected && isPlainText(text, at, end)) {
                pieces.add(text.substring(pieceStart, at + 1));
                constants.add(text.substring(at + 1, end - 1));
                pieceStart = end - 1;
            } else if (expected && isWholeNumber(text, at, end)) {
                pieces.add(text.substring(pieceStart, at));
                constants.add(Long.parseLong(text, at, end, 10));
                pieceStart = end;
            }
            if (first > ' ') {
                boolean isIn = end - at == 2 && text.regionMatches(true, at, "in", 0, 2);
                inList = isIn || (inList && (expected || first == '(' || first == ','));
                boolean compares = first == '=' || first == '<' || (first == '>' && !text.startsWith("=>", at - 1));
                expected = compares || (inList && (first == '(' || first == ','));
            }
        }
        pieces.add(text.substring(pieceStart));
        return new ParameterisedSelectText(pieces, constants);
    }

    /** The text with something else in the place of each constant. */
    String with(IntFunction<Object> replacement) {
        var text = new StringBuilder(pieces.get(0));
        for (int index = 0; index < constants.size(); index++) {
            text.append(replacement.apply(index)).append(pieces.get(index + 1));
        }
        return text.toString();
    }

    private static int endOfToken(String text, int start) {
        if (text.charAt(start) == '\'') {
            int close = text.indexOf('\'', start + 1);
            return close < 0 ? start + 1 : close + 1;
        }
        int end = start;
        while (end < text.length() && isOfWord(text.charAt(end))) {
            end++;
        }
        return Math.max(end, start + 1);
    }

    private static boolean isOfWord(char character) {
        return Character.isLetterOrDigit(character) || character == '_' || character == '.';
    }

    private static boolean isPlainText(String text, int start, int end) {
        boolean plain = text.charAt(start) == '\'' && end - start > 1;
        for (int at = start + 1; plain && at < end; at++) {
            plain = !Character.isISOControl(text.charAt(at)) && text.charAt(at) != '\\';
        }
        return plain;
    }

    private static boolean isWholeNumber(String text, int start, int end) {
        boolean whole = end - start <= PlanTemplateWithConstants.MOST_DIGITS;
        for (int at = start; whole && at < end; at++) {
            whole = text.charAt(at) >= '0' && text.charAt(at) <= '9';
        }
        return whole;
    }
}

package weir.support.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the values of options and of SET in a script's text, any of which may be a secret. It needs no parser, since a script with a
 * syntax error is just the one that gets quoted. In doubt, a word counts as a value.
 */
public final class SecretOptionValueFinder {
    private static final Pattern TOKEN = Pattern.compile(
            "--[^\\r\\n]*+|/\\*(?s:.*?)(?:\\*/|\\z)|'(?:[^']++|'')*+'?|\"[^\"\\r\\n]*+\"?|[\\w.]++(?:-[\\w.]++)*+|\\S",
            Pattern.UNICODE_CHARACTER_CLASS);
    private static final Set<String> HARMLESS = Set.of("transport", "format", "valid", "heartbeat", "time_zone");
    private static final Set<String> STATEMENTS = Set.of("create", "select", "insert", "drop");

    private final String text;
    private final List<MatchResult> tokens = new ArrayList<>();
    private final List<MatchResult> values = new ArrayList<>();
    private final List<String> keys = new ArrayList<>();

    public SecretOptionValueFinder(String text) {
        this.text = text;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            String typed = token.group();
            if (!typed.startsWith("--") && !typed.startsWith("/*")) {
                tokens.add(token.toMatchResult());
            } else if (typed.chars().anyMatch(mark -> "'=:".indexOf(mark) >= 0)) {
                // It may be an option that was commented out.
                values.add(token.toMatchResult());
            }
        }
        findLists();
    }

    /** The keys of the options, in lower case. */
    public List<String> keys() {
        return List.copyOf(keys);
    }

    /** The text with a star for each code point of a value. Its lines and columns stay as they are. */
    public String starred() {
        var hidden = new boolean[text.length()];
        for (MatchResult value : values) {
            for (int at = value.start(); at < value.end(); at++) {
                char mark = text.charAt(at);
                boolean isQuote = mark == '\'' && (at == value.start() || at == value.end() - 1);
                hidden[at] = !isQuote && mark != '\n' && mark != '\r';
            }
        }
        var result = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            result.appendCodePoint(hidden[at] ? '*' : text.codePointAt(at));
        }
        return result.toString();
    }

    /** A parser's message without the values that it quotes, whole or cut short. */
    public String hideIn(String message) {
        String hidden = message;
        for (MatchResult value : values) {
            String typed = value.group().replaceFirst("^['\"]", "");
            for (int at = 1; at < hidden.length(); at++) {
                int length = isQuote(hidden.charAt(at - 1)) ? quotedLength(hidden, at, typed) : 0;
                if (length > 0) {
                    hidden = hidden.substring(0, at) + "***" + hidden.substring(at + length);
                }
            }
        }
        return hidden;
    }

    /** How much of a value stands at a position, up to a closing quote or an ellipsis. */
    private static int quotedLength(String message, int from, String value) {
        int longest = 0;
        boolean hasWord = false;
        for (int length = 0;
                length < value.length() && message.startsWith(value.substring(length, length + 1), from + length); ) {
            hasWord |= Character.isLetterOrDigit(value.charAt(length));
            int end = from + ++length;
            if (hasWord
                    && (end == message.length()
                            || isQuote(message.charAt(end))
                            || message.startsWith("...", end)
                            || value.startsWith("\n", length)
                            || value.startsWith("\r", length))) {
                longest = length;
            }
        }
        return longest;
    }

    private static boolean isQuote(char mark) {
        return mark == '\'' || mark == '"';
    }

    private void findLists() {
        boolean inQuery = false;
        int depth = 0;
        for (int index = 0; index < tokens.size(); index++) {
            String word = word(index);
            boolean opensStatement = index == 0 || word(index - 1).equals(";");
            if (opensStatement || word.equals("create")) {
                // A box of the flow language is an assignment.
                inQuery = word(index + 1).equals("=");
                depth = 0;
            }
            inQuery |= word.equals("select");
            boolean isKey = word(index + 1).equals("=");
            if ((word.equals("set") && (opensStatement || word(index + 2).equals("=")))
                    || (word.equals("with")
                            && (word(index + 1).equals("(") || word(index + 2).equals("=")))) {
                index = readList(index + 1, 0);
            } else if (!inQuery
                    && isKey
                    && (depth == 0 || (depth == 1 && word(index - 1).matches("[(,]")))) {
                index = Math.max(index, readList(index, depth));
            } else {
                depth += nesting(word);
            }
        }
    }

    /** Reads up to the statement's end, since a stray quote or bracket may hide the list's own. It gives the last token read. */
    private int readList(int first, int outerDepth) {
        int depth = outerDepth;
        String key = "";
        int index = first;
        for (; index < tokens.size(); index++) {
            String word = word(index);
            String before = word(index - 1);
            boolean standsApart = index == first
                    || before.equals("(")
                    || before.equals(",")
                    || tokens.get(index - 1).end() < tokens.get(index).start();
            if (depth <= 0 && (word.equals(";") || (STATEMENTS.contains(word) && !before.equals("=")))) {
                break;
            }
            depth += nesting(word);
            if (!before.equals("=") && word(index + 1).equals("=") && standsApart) {
                key = word.replaceAll("['\"]", "");
                keys.add(key);
            } else if (!word.matches("[(),=;]")
                    && !(HARMLESS.contains(key) && before.equals("=") && !word.contains("//"))) {
                values.add(tokens.get(index));
            }
        }
        return index - 1;
    }

    private static int nesting(String word) {
        return word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
    }

    private String word(int index) {
        return index < 0 || index >= tokens.size()
                ? ""
                : tokens.get(index).group().toLowerCase(Locale.ROOT);
    }
}

package weir.quality.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a text into its directives and rules, so that each has a place. Jena's own reader would follow {@code @include} anywhere. */
final class RuleTextSplitter {
    private static final Pattern BETWEEN = Pattern.compile("(?:\\s++|(?:#|//).*+)*+");
    private static final Pattern DIRECTIVE = Pattern.compile("@\\w*+[^<\\n]*+(?:<[^>\\n]*+>)?+[ \\t]*+\\.?");
    private static final Pattern TOKEN = Pattern.compile(
            "'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|(?<=\\s)(?:#|//).*+|[\\[\\](),]|[^\\s\\[\\](),'\"]++|\\S");

    /** A directive or a rule, without comments. */
    record RuleText(int offset, String text) {}

    private RuleTextSplitter() {}

    static List<RuleText> cut(String text) {
        var ruleTexts = new ArrayList<RuleText>();
        for (int start = skip(text, 0); start < text.length(); ) {
            Matcher directive = DIRECTIVE.matcher(text).region(start, text.length());
            var piece = new StringBuilder();
            int end = directive.lookingAt() ? directive.end() : copyRule(text, start, piece);
            ruleTexts.add(new RuleText(start, piece.isEmpty() ? text.substring(start, end) : piece.toString()));
            start = skip(text, end);
        }
        return ruleTexts;
    }

    /** The tokens of a rule, quoted texts whole. */
    static List<String> tokens(String rule) {
        return TOKEN.matcher(rule).results().map(MatchResult::group).toList();
    }

    private static int skip(String text, int from) {
        Matcher blank = BETWEEN.matcher(text).region(from, text.length());
        return blank.lookingAt() ? blank.end() : from;
    }

    /** A rule ends with its closing bracket, or if it has none, with a full stop. */
    private static int copyRule(String text, int start, StringBuilder rule) {
        Matcher token = TOKEN.matcher(text).region(start, text.length()).useTransparentBounds(true);
        int depth = 0;
        int copied = start;
        while (token.find()) {
            String word = token.group();
            rule.append(text, copied, word.startsWith("#") || word.startsWith("//") ? token.start() : token.end());
            copied = token.end();
            depth += word.equals("[") ? 1 : word.equals("]") ? -1 : 0;
            if (depth <= 0 && (word.equals("]") || word.equals("."))) {
                return copied;
            }
        }
        return text.length();
    }
}

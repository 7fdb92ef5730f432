package weir.support.regex;

import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;

/** Matches with Java's engine, and gives up on a pattern that backtracks without end. */
final class BacktrackingRegexMatcher implements RegexMatcher {
    private static final long MOST_READS = 50_000_000;

    /** Java would take it for a class of its letters. */
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:\\^?[a-z]+:]");

    private final StepCountingText text = new StepCountingText();
    private final Matcher matcher;

    BacktrackingRegexMatcher(String pattern, Set<Flag> flags) {
        matcher = Pattern.compile(
                        pattern,
                        Pattern.UNICODE_CASE
                                | Pattern.UNIX_LINES
                                | (flags.contains(Flag.IGNORE_CASE) ? Pattern.CASE_INSENSITIVE : 0)
                                | (flags.contains(Flag.DOT_MATCHES_LINE_ENDS) ? Pattern.DOTALL : 0)
                                | (flags.contains(Flag.UNICODE_CLASSES) ? Pattern.UNICODE_CHARACTER_CLASS : 0))
                .matcher(text);
        Matcher posix = POSIX_CLASS.matcher(pattern);
        if (posix.find()) {
            throw new PatternSyntaxException(
                    posix.group() + " cannot stand in a pattern that backtracks; write it as in \\p{Alpha}",
                    pattern,
                    posix.start());
        }
    }

    @Override
    public RegexMatcher reset(String content) {
        text.content = content;
        text.readsLeft = MOST_READS;
        matcher.reset(text);
        return this;
    }

    @Override
    public boolean find() {
        return bounded(matcher::find);
    }

    @Override
    public boolean matches() {
        return bounded(matcher::matches);
    }

    @Override
    public int start() {
        return matcher.start();
    }

    @Override
    public int end() {
        return matcher.end();
    }

    @Override
    public int groupCount() {
        return matcher.groupCount();
    }

    @Override
    public @Nullable String group(int number) {
        return matcher.group(number);
    }

    @Override
    public @Nullable String group(String name) {
        return matcher.group(name);
    }

    private boolean bounded(BooleanSupplier match) {
        try {
            return match.getAsBoolean();
        } catch (StackOverflowError tooDeep) {
            throw text.tooCostly();
        }
    }

    private final class StepCountingText implements CharSequence {
        String content = "";
        long readsLeft;

        @Override
        public char charAt(int index) {
            if (--readsLeft < 0) {
                throw tooCostly();
            }
            return content.charAt(index);
        }

        @Override
        public int length() {
            return content.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return content.substring(start, end);
        }

        @Override
        public String toString() {
            return content;
        }

        RunException tooCostly() {
            return new RunException("the regular expression '" + matcher.pattern() + "' takes too long on a text of "
                    + content.length() + " characters; write it with no repetition inside another");
        }
    }
}

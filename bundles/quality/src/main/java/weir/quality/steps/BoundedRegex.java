package weir.quality.steps;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import weir.api.data.StringColumn;
import weir.api.problem.RunException;

/** Matches whole texts, and gives up on a pattern that backtracks without end. One thread uses it at a time. */
public final class BoundedRegex {
    private static final long MOST_READS = 50_000_000;
    private static final int LARGEST_REMEMBERED_DICTIONARY = 1 << 20;
    private static final byte UNSEEN = 0;
    private static final byte MATCHES = 1;
    private static final byte DIFFERS = 2;

    private final StepCountingText text = new StepCountingText();
    private final Matcher matcher;
    private @Nullable String[] dictionary = {};
    private byte[] byCode = {};

    public BoundedRegex(String regex) {
        matcher = Pattern.compile(regex).matcher(text);
    }

    /** What is wrong with a regular expression. */
    public static Optional<String> fault(String regex) {
        try {
            Pattern.compile(regex);
            return Optional.empty();
        } catch (PatternSyntaxException wrong) {
            return Optional.of("'" + regex + "' is no regular expression: " + wrong.getDescription());
        }
    }

    /** @throws RunException if that takes too long to tell */
    public boolean matches(String whole) {
        text.content = whole;
        text.readsLeft = MOST_READS;
        try {
            return matcher.reset(text).matches();
        } catch (StackOverflowError tooDeep) {
            throw text.tooCostly();
        }
    }

    /** False for NULL. Each entry of a dictionary is tried once. */
    public boolean matches(StringColumn texts, int row) {
        int[] codes = texts.codes();
        if (codes == null || texts.entries().length > LARGEST_REMEMBERED_DICTIONARY) {
            return matchesValue(texts.get(row));
        }
        if (texts.entries() != dictionary) {
            dictionary = texts.entries();
            byCode = new byte[dictionary.length];
        }
        if (byCode[codes[row]] == UNSEEN) {
            byCode[codes[row]] = matchesValue(texts.get(row)) ? MATCHES : DIFFERS;
        }
        return byCode[codes[row]] == MATCHES;
    }

    public int groupCount() {
        return matcher.groupCount();
    }

    /** A group of the text that {@link #matches(String)} last matched; empty if it took no part. */
    public String group(int number) {
        return Objects.requireNonNullElse(matcher.group(number), "");
    }

    private boolean matchesValue(@Nullable String value) {
        return value != null && matches(value);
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

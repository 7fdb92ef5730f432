package weir.support.regex;

import java.util.Optional;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A user's regular expression, matched against one text at a time by one thread. What RE2 can match takes linear time. The forms that need
 * backtracking, such as look-around, are Java's, and a match that takes too many steps is a {@link weir.api.problem.RunException}.
 */
public sealed interface RegexMatcher permits Re2RegexMatcher, BacktrackingRegexMatcher {
    /** How a pattern is read. */
    enum Flag {
        IGNORE_CASE,
        DOT_MATCHES_LINE_ENDS,
        /** Words, digits and spaces are those of any script. */
        UNICODE_CLASSES
    }

    /** @throws PatternSyntaxException if {@link #fault} finds one */
    static RegexMatcher of(String pattern, Set<Flag> flags) {
        return Re2RegexMatcher.of(pattern, flags).orElseGet(() -> new BacktrackingRegexMatcher(pattern, flags));
    }

    /** What is wrong with a pattern. */
    static Optional<String> fault(String pattern) {
        try {
            of(pattern, Set.of());
            return Optional.empty();
        } catch (PatternSyntaxException wrong) {
            return Optional.of("'" + pattern + "' is no regular expression: " + wrong.getDescription());
        }
    }

    /** Starts on another text. */
    RegexMatcher reset(String text);

    /** Whether it matches all of the text. */
    boolean matches();

    /** Goes to the next match. */
    boolean find();

    int start();

    int end();

    int groupCount();

    /** Null if the group took no part in the match. */
    @Nullable
    String group(int number);

    @Nullable
    String group(String name);
}

package weir.support.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches with RE2, which never backtracks, so that only a pattern's own size needs a guard. */
final class Re2RegexMatcher implements RegexMatcher {
    /** Also keeps the compiler's recursion shallow. */
    private static final int LONGEST = 1_000;

    private static final long LARGEST_UNROLLED = 1_000_000;
    private static final Pattern COUNTED_REPEAT = Pattern.compile("\\{(\\d+),?(\\d*)\\}");

    // RE2 takes these without an error, but has no operations on classes, and its own classes are ASCII.
    private static final Pattern CLASS_INTERSECTION = Pattern.compile("\\[[^\\]]*\\]?&&");
    private static final Pattern NAMED_CLASS = Pattern.compile("\\\\[bdswBDSW]");

    private final Matcher matcher;

    private Re2RegexMatcher(Pattern pattern) {
        matcher = pattern.matcher("");
    }

    /** Empty if RE2 cannot match the pattern as it is meant. */
    static Optional<RegexMatcher> of(String pattern, Set<Flag> flags) {
        if (pattern.length() > LONGEST
                || unrolledSize(pattern) > LARGEST_UNROLLED
                || CLASS_INTERSECTION.matcher(pattern).find()
                || (flags.contains(Flag.UNICODE_CLASSES)
                        && NAMED_CLASS.matcher(pattern).find())) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Re2RegexMatcher(Pattern.compile(
                    pattern,
                    (flags.contains(Flag.IGNORE_CASE) ? Pattern.CASE_INSENSITIVE : 0)
                            | (flags.contains(Flag.DOT_MATCHES_LINE_ENDS) ? Pattern.DOTALL : 0))));
        } catch (PatternSyntaxException beyondRe2) {
            return Optional.empty();
        }
    }

    /** An upper bound, as if every counted repeat lay within all those that follow a group, a repeat or a \E. */
    private static double unrolledSize(String pattern) {
        double nested = 1;
        double single = 1;
        Matcher repeat = COUNTED_REPEAT.matcher(pattern);
        while (repeat.find()) {
            double count = Math.max(
                    1, Math.max(Double.parseDouble(repeat.group(1)), Double.parseDouble("0" + repeat.group(2))));
            boolean nests = repeat.start() > 0 && ")}?E".indexOf(pattern.charAt(repeat.start() - 1)) >= 0;
            nested *= nests ? count : 1;
            single = Math.max(single, nests ? 1 : count);
        }
        return nested * single * pattern.length();
    }

    @Override
    public RegexMatcher reset(String text) {
        matcher.reset(text);
        return this;
    }

    @Override
    public boolean find() {
        return matcher.find();
    }

    @Override
    public boolean matches() {
        return matcher.matches();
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
}

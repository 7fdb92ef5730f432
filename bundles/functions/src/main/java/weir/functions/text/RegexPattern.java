package weir.functions.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.Optional;

/** Checks and compiles users' regular expressions. RE2 never backtracks, so only a pattern's own size needs a guard. */
final class RegexPattern {
    /** Also keeps the compiler's recursion shallow. */
    private static final int LONGEST = 1_000;

    private static final long LARGEST_UNROLLED = 1_000_000;

    private RegexPattern() {}

    /** What is wrong with a pattern and its flags, each of which must be among {@code validFlags}. */
    static Optional<String> fault(String pattern, String flags, String validFlags) {
        if (flags.chars().anyMatch(flag -> validFlags.indexOf(flag) < 0)) {
            return Optional.of("unknown flags '" + flags + "'; choose from " + String.join(", ", validFlags.split("")));
        }
        if (pattern.length() > LONGEST) {
            return Optional.of("the pattern is longer than " + LONGEST + " characters; split it among several calls");
        }
        if (unrolledSize(pattern) > LARGEST_UNROLLED) {
            return Optional.of("the pattern's counted repeats multiply to too much; use + or * for some of them");
        }
        try {
            compile(pattern, flags);
            return Optional.empty();
        } catch (PatternSyntaxException malformed) {
            return Optional.of("the pattern is not valid: " + malformed.getDescription() + " in '"
                    + malformed.getPattern() + "'; patterns are RE2's, without look-around or back-references");
        }
    }

    static Pattern compile(String pattern, String flags) {
        return Pattern.compile(pattern, Pattern.DOTALL | (flags.contains("i") ? Pattern.CASE_INSENSITIVE : 0));
    }

    /** An upper bound, as if every counted repeat lay within all those that follow a group, a repeat or a \E. */
    private static double unrolledSize(String pattern) {
        double nested = 1;
        double single = 1;
        Matcher repeat = Pattern.compile("\\{(\\d+),?(\\d*)\\}").matcher(pattern);
        while (repeat.find()) {
            double count = Math.max(
                    1, Math.max(Double.parseDouble(repeat.group(1)), Double.parseDouble("0" + repeat.group(2))));
            boolean nests = repeat.start() > 0 && ")}?E".indexOf(pattern.charAt(repeat.start() - 1)) >= 0;
            nested *= nests ? count : 1;
            single = Math.max(single, nests ? 1 : count);
        }
        return nested * single * pattern.length();
    }
}

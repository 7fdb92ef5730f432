package weir.quality.steps;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.api.data.StringColumn;
import weir.api.problem.RunException;
import weir.support.regex.RegexMatcher;

/** Matches whole texts. One thread uses it at a time. */
public final class RegexFullMatcher {
    private static final int LARGEST_REMEMBERED_DICTIONARY = 1 << 20;
    private static final byte UNSEEN = 0;
    private static final byte MATCHES = 1;
    private static final byte DIFFERS = 2;

    private final RegexMatcher matcher;
    private @Nullable String[] dictionary = {};
    private byte[] byCode = {};

    public RegexFullMatcher(String regex) {
        // Greed has no say in whether a whole text matches, so this flag can only be Java's, and not RE2's.
        matcher = RegexMatcher.of(regex, regex.contains("(?U") ? Set.of(RegexMatcher.Flag.UNICODE_CLASSES) : Set.of());
    }

    /** @throws RunException if that takes too long to tell */
    public boolean matches(String whole) {
        return matcher.reset(whole).matches();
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
}

package weir.support.regex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import org.junit.jupiter.api.Test;
import weir.api.problem.RunException;
import weir.support.regex.RegexMatcher.Flag;

class RegexMatcherTest {
    private static boolean matches(String pattern, String text, Flag... flags) {
        return RegexMatcher.of(pattern, Set.of(flags)).reset(text).matches();
    }

    @Test
    void aPlainPatternHasAnAnswerForAnyText() {
        assertThat(matches("(a+)+b(a+)+c", "a".repeat(5_000))).isFalse();
        assertThat(matches("(a|b)*", "ab".repeat(50_000))).isTrue();
    }

    @Test
    void theFormsOfBothRe2AndJavaKeepTheirMeaning() {
        assertThat(matches("[[:alpha:]]+(?P<n>\\d)", "bus7")).isTrue();
        assertThat(matches("(?!000)\\d{3}", "001")).isTrue();
        assertThat(matches("(?!000)\\d{3}", "000")).isFalse();
        assertThat(matches("(.)\\1", "aa")).isTrue();
        assertThat(matches("[a-z&&[^aeiou]]+", "xyz")).isTrue();
        assertThat(matches("[a-z&&[^aeiou]]+", "bus")).isFalse();
        assertThat(matches("a".repeat(1_001), "a".repeat(1_001))).isTrue();
        assertThat(matches("((a{999}){999}){999}", "aaa")).isFalse();
    }

    @Test
    void flagsAndGroupsAreTheSameWithAndWithoutBacktracking() {
        for (String start : new String[] {"", "(?!x)"}) {
            assertThat(matches(start + "ü.", "Ü\n", Flag.IGNORE_CASE, Flag.DOT_MATCHES_LINE_ENDS))
                    .isTrue();
            assertThat(matches(start + "ü.", "ü\n")).isFalse();
            assertThat(matches(start + "\\w+", "Küche")).isFalse();
            assertThat(matches(start + "\\w+", "Küche", Flag.UNICODE_CLASSES)).isTrue();

            RegexMatcher matcher =
                    RegexMatcher.of(start + "(?<line>\\d+)(b)?", Set.of()).reset("bus 12");
            assertThat(matcher.find()).isTrue();
            assertThat(matcher.group("line")).isEqualTo("12");
            assertThat(matcher.group(2)).isNull();
            assertThat(matcher.start()).isEqualTo(4);
        }
    }

    @Test
    void backtrackingWithoutEndIsGivenUp() {
        assertThatThrownBy(() -> matches("(?!x)(.*a){20}b", "a".repeat(200)))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("takes too long");
    }

    @Test
    void whatWouldBeMisreadIsRefused() {
        assertThat(RegexMatcher.fault("(?=a)[[:alpha:]]").orElseThrow()).contains("\\p{Alpha}");
        assertThat(RegexMatcher.fault("(a").orElseThrow()).contains("Unclosed group");
    }
}

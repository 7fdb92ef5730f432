package weir.quality.steps;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RegexFullMatcherTest {
    @Test
    void theFlagUMakesClassesThoseOfAnyScript() {
        assertThat(new RegexFullMatcher("(?U)\\w+").matches("ä")).isTrue();
        assertThat(new RegexFullMatcher("\\w+").matches("ä")).isFalse();
    }
}
